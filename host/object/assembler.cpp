#include "object/assembler.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <utility>

#include "object/clang.h"
#include "object/clang_messages.h"
#include "object/elf_file.h"
#include "object/input_files.h"
#include "object/instrument.h"
#include "object/needs.h"
#include "object/source_text.h"
#include "object/toolchain.h"
#include "support/files.h"
#include "support/text.h"
#include "target/availability.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

// From macros/descriptor.inc. No macro runs after an instruction, so they find this out only at the end, and
// one more pass looks for the line.
constexpr std::string_view kUndeclared = "GPR past the last one that it declares";

Arguments targetArguments(const AssemblyOptions& options, const std::vector<fs::path>& includePaths) {
  Arguments arguments = {"-fno-crash-diagnostics", "-target", "amdgcn-amd-amdhsa",
                         "-mcpu=" + options.target.text(),
                         fmt::format("-mcode-object-version={}", options.codeObjectVersion)};
  if (options.wave64) arguments.emplace_back("-mwavefrontsize64");
  for (const fs::path& folder : includePaths) arguments.push_back("-I" + ("." / folder).string());
  return arguments;
}

void addDefinitions(const AssemblyOptions& options, Arguments& arguments) {
  const llvm::Regex form("^[A-Za-z_.$][A-Za-z0-9_.$]*=-?(0[xX][0-9A-Fa-f]+|0[bB][01]+|[0-9]+)$");
  for (const std::string& definition : options.definitions) {
    if (!form.match(definition)) {
      throw InputError(fmt::format("the definition '{}' is not of the form NAME=INTEGER", definition));
    }
    arguments.push_back("-Wa,-defsym," + definition);
  }
  if (options.wave64) arguments.emplace_back("-Wa,-defsym,gcnkit_wave64=1");
}

[[noreturn]] void fail(const fs::path& source, const ClangResult& result, std::string messages) {
  if (!result.cutShort.empty()) {
    messages += fmt::format("{}: error: {}; does something repeat or grow without end?", source.string(),
                            result.cutShort);
  }
  if (messages.empty())
    messages = fmt::format("{}: error: clang failed\n{}", source.string(), result.messages);
  while (messages.ends_with('\n')) messages.pop_back();
  throw InputError(messages);
}

// A .S name asks for the C preprocessor. It would misread some comments, so it runs only if it has work to
// do.
bool needsPreprocessor(const fs::path& source, const std::string& text) {
  return source.extension() == ".S" &&
         llvm::Regex("^[ \t]*#(define|include|if|ifdef|ifndef)[ \t\"<(]", llvm::Regex::Newline).match(text);
}

std::string preprocess(const fs::path& source, const std::string& text, Arguments arguments,
                       const ScratchFolder& scratch) {
  const fs::path input =
      scratch.write("source.S", fmt::format("#line 1 {}\n{}", stringLiteral(source.string()), text));
  const fs::path output = scratch.path() / "preprocessed";
  arguments.insert(arguments.end(), {"-E", "-nogpulib", "-o", output, input});
  const ClangResult result = runClang(arguments, scratch);
  if (!result.succeeded) fail(source, result, result.messages);
  return readSourceText(output);
}

// clang takes halves such as v0.l on some targets only when asked, and the option to ask with came in
// clang 21. Asking only after it has refused one keeps every other source building with an older clang.
bool refusedRegisterHalf(const ClangResult& result, const Target& target) {
  return !result.succeeded && target.has(Feature::True16) &&
         llvm::Regex("v([0-9]+|\\[[^]]*])\\.[lh][^A-Za-z0-9_]").match(result.messages);
}

}  // namespace

Assembled assemble(const fs::path& source, const AssemblyOptions& options) {
  requireAvailable(*options.target.target);
  if (const std::string unmet = unmetNeeds(source, *options.target.target); !unmet.empty()) {
    throw InputError(
        fmt::format("{} {}, which {} lacks", source.string(), unmet, options.target.target->name));
  }
  std::string text = readSourceText(source);
  std::vector<fs::path> includePaths = options.includePaths;
  includePaths.insert(includePaths.end(), {source.parent_path(), macroFolder()});
  Arguments arguments = targetArguments(options, includePaths);

  const ScratchFolder scratch;
  if (needsPreprocessor(source, text)) text = preprocess(source, text, arguments, scratch);
  const fs::path object = scratch.path() / "out.o";
  const fs::path output = scratch.path() / "out.hsaco";
  addDefinitions(options, arguments);
  arguments.insert(arguments.end(), {"-I" + scratch.path().string(), "-c", "-o", object});

  // Usually one pass. Where macro arguments name files to include, only clang can tell which those are.
  Program program(source, text, includePaths);
  bool halves = false;
  bool findUndeclared = false;
  while (true) {
    const Instrumented instrumented = instrument(program, scratch.path(), findUndeclared);
    for (const Instrumented::Copy& copy : instrumented.copies) scratch.write(copy.path, copy.text);
    Arguments command = arguments;
    if (halves) command.insert(command.end(), {"-Xclangas", "-target-feature", "-Xclangas", "+real-true16"});
    command.push_back(instrumented.copies.front().path);
    ClangResult result = runClang(command, scratch);

    if (halves && result.messages.find("unknown argument: '-Xclangas'") != std::string::npos) {
      throw InputError(
          fmt::format("{}: error: register halves such as v0.l need clang 21 or newer", source.string()));
    }
    bool again = !halves && refusedRegisterHalf(result, *options.target.target);
    halves |= again;
    for (const std::string& name : computedIncludes(result.messages))
      again |= program.addComputedInclude(name);
    if (result.messages.find(kUndeclared) != std::string::npos) again |= !std::exchange(findUndeclared, true);
    if (again) continue;
    if (result.succeeded) {
      const std::string warnings = result.messages;
      result = runLinker(object, output, scratch);
      result.messages.insert(0, warnings);
    }
    std::string messages = translateMessages(result.messages, instrumented, program);
    if (!result.succeeded) fail(source, result, std::move(messages));
    std::vector<fs::path> inputs = inputFiles(program, text, includePaths);
    std::erase_if(inputs, [&](const fs::path& file) { return file.parent_path() == scratch.path(); });
    return {readFile(output, kMaxCodeObjectBytes >> 20), std::move(messages), std::move(inputs)};
  }
}

}  // namespace gcnkit
