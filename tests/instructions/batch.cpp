#include "instructions/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "object/clang.h"
#include "snippet/text.h"
#include "snippet/wrapper.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::cases {
namespace {

constexpr std::size_t kMaxCodeMebibytes = 256;

// The assembly of many cases, and where each of its lines came from.
struct Source {
  struct Origin {
    std::size_t caseIndex;
    unsigned line;
  };
  std::string text;
  std::vector<Origin> origins;

  void append(std::string_view assembly, std::size_t caseIndex) {
    text += assembly;
    Origin origin{caseIndex, 0};
    while (!assembly.empty()) {
      const auto line = assembly.substr(0, assembly.find('\n'));
      assembly.remove_prefix(line.size() + 1);
      if (line.starts_with(".loc ")) origin.line = parseUpTo(line.substr(line.rfind(' ') + 1), ~0U);
      origins.push_back(origin);
    }
  }
};

Source writeSource(const std::vector<Case>& cases, const Dialect& dialect) {
  Source source;
  std::map<std::string, unsigned> files;
  source.append(".amdhsa_code_object_version 5\n", 0);
  std::string metadata;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const auto [file, isNew] = files.emplace(cases[index].text->file, files.size() + 1);
    if (isNew) {
      std::string escaped;
      for (const unsigned char letter : file->first) escaped += fmt::format("\\{:03o}", letter);
      source.append(fmt::format(".file {} \"{}\"\n", file->second, escaped), index);
    }
    source.append(wrapSnippet(cases[index], kernelName(index), file->second, cases[index].text->title.number),
                  index);
    metadata += kernelMetadata(cases[index], kernelName(index));
  }
  source.text += endOfModule({dialect.target, {}, {}}, metadata);
  return source;
}

// Before clang 21 the driver cannot ask for true16 operands, so the assembler is called directly.
ClangResult assembleFile(const std::string& source, const std::string& output, const Dialect& dialect,
                         const ScratchFolder& scratch) {
  const std::string name(dialect.target->name);
  const std::string object = source + ".o";
  std::vector<std::string> arguments{
      "-cc1as",    "-triple", "amdgcn-amd-amdhsa",          "-target-cpu", name,
      "-filetype", "obj",     "-massembler-fatal-warnings", source,        "-o",
      object};
  const auto enable = [&](const char* feature) {
    arguments.insert(arguments.end(), {"-target-feature", feature});
  };
  if (dialect.waveSize != dialect.target->defaultWaveSize()) enable("+wavefrontsize64");
  if (dialect.target->has(Feature::True16)) enable("+real-true16");
  ClangResult assembled = runClang(arguments, scratch);
  if (!assembled.succeeded) return assembled;
  return runLinker(object, output, scratch);
}

// Turns each case that clang's messages name into an error, so that the others can still run.
void dropFaultyCases(Batch& batch, const Source& source, const std::string& path,
                     const std::string& messages) {
  std::map<std::size_t, std::string, std::greater<>> faults;
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    std::string_view rest = line;
    const auto error = line.find(" error: ");
    if (error == line.npos || !consume(rest, path + ":")) continue;
    const unsigned number = parseUpTo(takeName(rest), ~0U);
    if (number > source.origins.size()) continue;
    const auto [index, caseLine] = source.origins[number - 1];
    std::string quoted, caret;
    std::getline(std::getline(lines, quoted), caret);
    faults.emplace(index,
                   batch.cases[index].error(
                       caseLine, fmt::format("{}\n  {}\n  {}", line.substr(error + 8), quoted, caret)));
  }
  if (faults.empty()) throw InputError("clang cannot assemble the cases:\n" + messages);
  const auto firstNew = static_cast<std::ptrdiff_t>(batch.errors.size());
  for (const auto& [index, message] : faults) {
    batch.errors.insert(batch.errors.begin() + firstNew, message);
    batch.cases.erase(batch.cases.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

}  // namespace

std::string kernelName(std::size_t index) { return fmt::format("case{}", index); }

Batch buildBatch(std::span<const CaseText> texts, const Dialect& dialect) {
  Batch batch;
  for (const CaseText& text : texts) {
    try {
      for (Case& parsed : parseCase(text, dialect)) batch.cases.push_back(std::move(parsed));
    } catch (const InputError& error) {
      batch.errors.emplace_back(error.what());
    }
  }
  const ScratchFolder scratch;
  const std::string output = scratch.path() / "cases.hsaco";
  while (!batch.cases.empty() && batch.codeObject.empty()) {
    const Source source = writeSource(batch.cases, dialect);
    const std::string path = scratch.write("cases.s", source.text);
    const ClangResult result = assembleFile(path, output, dialect, scratch);
    if (result.succeeded) {
      batch.codeObject = readFile(output, kMaxCodeMebibytes);
    } else {
      dropFaultyCases(batch, source, path, result.messages + result.cutShort);
    }
  }
  return batch;
}

}  // namespace gcnkit::cases
