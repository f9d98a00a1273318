#include "cli/eval/probe.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/encoder.h"
#include "object/clang.h"
#include "object/elf_file.h"
#include "object/source_text.h"
#include "object/statements.h"
#include "snippet/state.h"
#include "snippet/wrapper.h"
#include "support/files.h"
#include "support/text.h"

namespace gcnkit::cli {
namespace {

using namespace snippet;

constexpr const char* kFile = "snippet";
constexpr unsigned kMemoryBytes = 4096;
constexpr unsigned kScratchBytes = 256;
constexpr std::size_t kLongestPlainLine = 1000;  // LLVM's parser recurses, and has no limit of its own

Dialect dialectOf(const AssemblyOptions& options) {
  const Target* target = options.target.target;
  return {target, options.wave64 ? 64 : target->defaultWaveSize()};
}

// Instructions and labels alone cannot run away, and need no line table but their own numbers.
bool isPlain(const std::string& text) {
  return std::ranges::none_of(splitStatements(text, kFile), [](const Statement& statement) {
    return statement.word.starts_with('.') || (statement.word.empty() && !statement.operands.empty()) ||
           statement.text.size() > kLongestPlainLine;
  });
}

isa::Encoded encodeOrThrow(std::string_view text, const TargetId& target, unsigned waveSize, bool isUsers) {
  isa::Encoded encoded = isa::encode(text, {target, waveSize, true});
  if (encoded.errors.empty()) return encoded;
  const auto& [line, column, message, quote] = encoded.errors.front();
  if (!isUsers) throw InputError(fmt::format("its kernel cannot be built: {}\n{}", message, quote));
  throw InputError(fmt::format("{}:{}:{}: error: {}\n{}\n{:>{}}", kFile, line, column, message, quote, '^',
                               std::max(column, 1U)));
}

Assignment setTo(const Place& place, std::uint32_t value) {
  return {Role::In, place, {{0, {fmt::format("{:#x}", value)}}}};
}

}  // namespace

Probe::Probe(const Question& question, const AssemblyOptions& options)
    : options_(options), snippet_(dialectOf(options)) {
  const Dialect& dialect = snippet_.dialect;
  for (const std::string& mode : question.modes) snippet_.setMode(mode);
  for (const std::string& word : question.inputs) inputs_.push_back(parseInput(word, dialect));
  text_ = readSourceText(folder_.write(kFile, dialect.spell(question.text)));
  plain_ = options.definitions.empty() && isPlain(text_);
  try {
    chooseViews(question);
    State(snippet_, inputs_, 0, 0);  // NOLINT(bugprone-unused-raii): it reads the values
    buildKernel();
  } catch (const InputError& error) {
    throw InputError(withoutFolder(error.what()));
  }
}

std::vector<std::byte> Probe::codeOfSnippet() const {
  if (plain_) {
    const isa::Encoded encoded = encodeOrThrow(text_, options_.target, snippet_.dialect.waveSize, true);
    const auto code = std::as_bytes(std::span(encoded.section(".text")));
    return {code.begin(), code.end()};
  }
  const Assembled assembled = assemble(folder_.path() / kFile, options_);
  const ElfFile elf = ElfFile::parse(assembled.codeObject);
  for (std::size_t index = 0; index < elf.segments.size(); ++index) {
    if (elf.segments[index].executable) return {elf.contents[index].begin(), elf.contents[index].end()};
  }
  return {};
}

void Probe::chooseViews(const Question& question) {
  const auto append = [](std::vector<View>& views, const View& view) {
    std::ranges::copy(splitView(view), std::back_inserter(views));
  };
  for (const Assignment& input : inputs_) append(givenViews_, {input.place, formatOf(input), true});
  const std::vector<std::byte> code = codeOfSnippet();
  if (code.empty()) throw InputError("the snippet has no instruction");
  usage_ = usageOf(code, snippet_.dialect, givenViews_, question.format);

  showsChanges_ = question.shown.empty();
  if (showsChanges_) resultViews_ = usage_.written;
  for (const std::string& text : question.shown) {
    const Place place = Place::parse(text, snippet_.dialect);
    append(
        resultViews_,
        {place, place.type ? Format{*place.type, Format::Style::Number} : question.format.value_or(Format{}),
         true});
  }

  snippet_.bufferBytes = kMemoryBytes;
  if (usage_.lds) snippet_.ldsBytes = kMemoryBytes;
  if (usage_.scratch || question.text.find("$scratch") != std::string::npos)
    snippet_.scratchBytes = kScratchBytes;
  Launch all = inputs_;
  for (const Place& place : usage_.places) all.push_back(setTo(place, 0));
  for (View& view : resultViews_) {
    if (view.place.isMemory()) view.place.type = view.place.type ? view.place.type : Type{view.format.type};
    all.push_back(setTo(view.place, 0));
  }
  snippet_.makeRoom(all);
  snippet_.results.insert(snippet_.record.begin(), snippet_.record.end());
}

void Probe::buildKernel() {
  const std::string file = stringLiteral((folder_.path() / kFile).string());
  const std::string end = endOfModule(options_.target, kernelMetadata(snippet_, kKernel));
  if (!plain_) {
    snippet_.lines = {{0, ".include " + file + "\n.text"}};
    codeObject_ =
        assemble(folder_.write("wrapper", wrapSnippet(snippet_, kKernel, 0, 0) + end), options_).codeObject;
    return;
  }
  for (const std::string_view line : splitAt(text_, '\n'))
    snippet_.lines.push_back({static_cast<unsigned>(snippet_.lines.size() + 1), std::string(line)});
  const std::string source = fmt::format(".amdhsa_code_object_version 5\n.file 1 {}\n{}{}", file,
                                         wrapSnippet(snippet_, kKernel, 1, 0), end);
  const isa::Encoded encoded = encodeOrThrow(source, options_.target, snippet_.dialect.waveSize, false);
  const std::filesystem::path output = folder_.path() / "linked";
  const ClangResult linked = runLinker(folder_.write("snippet.o", encoded.objectFile), output, folder_);
  if (!linked.succeeded) throw InputError(linked.messages + linked.cutShort);
  codeObject_ = readFile(output, kMaxCodeObjectBytes >> 20);
}

bool Probe::isGiven(Register reg) const {
  const bool preset = reg.index == kExec || reg.index == kExec + 1 ||
                      (reg.index == kM0 && snippet_.dialect.target->has(Feature::LdsNeedsM0));
  return (reg.space == Space::Sgpr && preset) || std::ranges::any_of(inputs_, [&](const Assignment& input) {
           return input.place.space == reg.space && reg.index - input.place.first < input.place.count;
         });
}

std::vector<std::string> Probe::unset() const {
  std::vector<std::string> names;
  for (const Place& place : usage_.places) {
    const Register reg{place.space, place.first};
    if (!usage_.readFirst.contains(reg) || isGiven(reg) || (reg.space == Space::Sgpr && reg.index == kM0))
      continue;
    const std::string name = place.text.starts_with("vcc") ? "vcc" : place.text;
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  return names;
}

Launch Probe::launchWith(std::uint32_t fill) const {
  Launch launch;
  for (const auto& [space, bytes] :
       {std::pair{Space::Buffer, snippet_.bufferBytes}, {Space::Lds, snippet_.ldsBytes}}) {
    if (bytes > 0) launch.push_back(setTo({.space = space, .count = bytes, .type = Type{.bits = 8}}, 0));
  }
  for (const Register reg : snippet_.record) {
    const bool scalar = reg.space == Space::Sgpr;
    if (scalar && reg.index >= kExec && reg.index <= kM0 && isGiven(reg)) continue;
    const bool zero = usage_.readFirst.contains(reg) || isGiven(reg) || reg.space == Space::Scratch;
    launch.push_back(setTo({.space = reg.space, .first = reg.index, .count = 1, .perLane = !scalar},
                           zero                          ? 0
                           : scalar && reg.index == kScc ? fill & 1
                                                         : fill));
  }
  launch.insert(launch.end(), inputs_.begin(), inputs_.end());
  return launch;
}

std::string Probe::withoutFolder(std::string messages) const {
  const std::string folder = folder_.path().string() + '/';
  for (std::size_t at = 0; (at = messages.find(folder, at)) != std::string::npos;)
    messages.erase(at, folder.size());
  return messages;
}

std::vector<TargetId> targetsThatAssemble(const std::string& text) {
  std::vector<TargetId> ids;
  for (const Target& target : allTargets()) {
    const TargetId id{.target = &target};
    const std::string spelt = Dialect{&target, target.defaultWaveSize()}.spell(text);
    if (isPlain(spelt) && isa::encode(spelt, {id, target.defaultWaveSize(), true}).errors.empty())
      ids.push_back(id);
  }
  return ids;
}

}  // namespace gcnkit::cli
