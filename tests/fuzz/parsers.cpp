#include "fuzz/parsers.h"

#include <cstdlib>
#include <map>

#include "cli/disasm/source.h"
#include "cli/eval/views.h"
#include "cli/launch/generate.h"
#include "isa/effects.h"
#include "object/bundle.h"
#include "object/clang_messages.h"
#include "snippet/state.h"
#include "support/files.h"

namespace gcnkit {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::size_t kMostBytes = 1 << 20;  // that an input may ask us to allocate for it

const Target& targetFor(std::string_view text) { return allTargets()[text.size() % allTargets().size()]; }

void npy(const Bytes& bytes) {
  const NpyArray array = parseNpy(bytes, "fuzz");
  const std::string written = formatNpy(array);
  const auto file = std::as_bytes(std::span(written));
  const NpyArray again = parseNpy({file.begin(), file.end()}, "again");
  if (again.type != array.type || again.shape != array.shape || again.bytes != array.bytes) std::abort();
}

void bundle(const Bytes& bytes) {
  const std::span<const std::byte> bundles = bundlesOfHostFile(bytes).value_or(bytes);
  forEachBundled(bundles, [](std::string_view id, std::span<const std::byte> object) {
    const Bytes copy(object.begin(), object.end());
    knownTargetId(id);
  });
  chooseBundled(bundles, {.target = &targetFor(asText(bytes))});
}

void object(const Bytes& bytes) {
  const auto parsed = CodeObject::parse(bytes, "fuzz");
  if (parsed->imageSize() > kMostBytes) return;
  Bytes image(parsed->imageSize());
  parsed->load(image);
  for (const Segment& segment : parsed->segments()) {
    for (std::uint64_t at = 0; at < std::min<std::uint64_t>(segment.size, 256); at += 4)
      parsed->place(segment.address + at);
  }
}

void disasm(const Bytes& bytes) { cli::sourceOf(cli::Layout(bytes), {.encodings = true, .lines = true}); }

// A form feed parts the source from clang's messages about it.
void source(const Bytes& bytes) {
  const std::string_view both = asText(bytes);
  const std::string text = std::string(both.substr(0, both.find('\f'))) + '\n';
  for (const Statement& statement : splitStatements(text, "fuzz.s")) {
    if (includedName(statement).value_or("").find('/') != std::string::npos)
      return;  // it stays in its own folder
  }
  const Program program("fuzz.s", text, {});
  const std::string_view messages = both.substr(text.size() - 1);
  computedIncludes(messages);
  translateMessages(messages, instrument(program, "/scratch"), program);
}

void instruction(const Bytes& bytes) {
  const isa::Instruction parsed = isa::parseInstruction(asText(bytes));
  for (const isa::Modifier& modifier : parsed.modifiers) {
    modifier.number();
    modifier.list();
  }
  const Target& target = targetFor(parsed.text);
  isa::effectsOf(parsed, target, target.defaultWaveSize());
}

void value(const Bytes& bytes) {
  const std::string_view text = asText(bytes);
  if (const auto type = ValueType::named(text.substr(0, text.find(':')))) {
    cli::generate(text.substr(text.find(':') + 1), *type, 0, kMostBytes / 16);
    return;
  }
  snippet::Snippet wrapped({&targetFor(text), targetFor(text).defaultWaveSize()});
  const snippet::Launch launch{cli::parseInput(text, wrapped.dialect)};
  cli::splitView({launch.front().place, cli::formatOf(launch.front())});
  wrapped.makeRoom(launch);
  if (wrapped.bufferBytes + wrapped.ldsBytes < kMostBytes / 16)
    static_cast<void>(snippet::State(wrapped, launch, 0, 0));
}

}  // namespace

bool tryParser(std::string_view name, std::string_view bytes) {
  static const std::map<std::string_view, void (*)(const Bytes&)> parsers{
      {"npy", npy},       {"bundle", bundle},           {"object", object}, {"disasm", disasm},
      {"source", source}, {"instruction", instruction}, {"value", value}};
  if (!parsers.contains(name)) return false;
  try {
    const auto input = std::as_bytes(std::span(bytes));
    parsers.at(name)({input.begin(), input.end()});
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is the right answer
  }
  return true;
}

}  // namespace gcnkit
