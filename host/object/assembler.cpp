#include "object/assembler.h"

#include <fmt/core.h>

#include "object/clang.h"
#include "object/read_file.h"
#include "object/toolchain.h"
#include "target/input_error.h"

namespace gcnkit {

Assembled assemble(const std::filesystem::path& source, const AssemblyOptions& options) {
  const ScratchFolder scratch;
  const auto output = scratch.path() / "out.hsaco";
  std::vector<std::string> arguments = {"-x",
                                        "assembler",
                                        "-target",
                                        "amdgcn-amd-amdhsa",
                                        "-g",
                                        "-mcpu=" + options.target.text(),
                                        fmt::format("-mcode-object-version={}", options.codeObjectVersion)};
  auto definitions = options.definitions;
  if (options.wave64) {
    arguments.emplace_back("-mwavefrontsize64");
    definitions.emplace_back("gcnkit_wave64=1");
  }
  for (const auto& definition : definitions) arguments.push_back("-Wa,-defsym," + definition);
  for (const auto& folder : options.includePaths) arguments.push_back("-I" + folder.string());
  arguments.push_back("-I" + std::filesystem::absolute(source).parent_path().string());
  arguments.insert(arguments.end(), {"-I" + macroFolder().string(), "-o", output, source});
  ClangResult result = runClang(arguments, scratch);
  if (!result.succeeded) throw InputError(result.messages);
  return {readFile(output, 256), std::move(result.messages)};
}

}  // namespace gcnkit
