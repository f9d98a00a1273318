#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "object/assembler.h"
#include "object/clang.h"
#include "object/code_object.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit {

using Bytes = std::vector<std::byte>;

inline std::filesystem::path dataFile(std::string_view name) {
  return std::filesystem::path(GCNKIT_SOURCE_DIR) / "tests/object/data" / name;
}

inline std::string textOf(const std::filesystem::path& file) {
  return std::string(asText(readFile(file, 1)));
}

// What clang makes of a file with nothing of ours involved.
inline Bytes bareClang(const std::filesystem::path& source, std::vector<std::string> arguments) {
  const ScratchFolder scratch;
  const std::filesystem::path output = scratch.path() / "out";
  arguments.insert(arguments.begin(),
                   {"-target", "amdgcn-amd-amdhsa", "-mcpu=gfx906", "-mcode-object-version=5"});
  arguments.insert(arguments.end(), {"-o", output, source});
  const ClangResult result = runClang(arguments, scratch);
  EXPECT_TRUE(result.succeeded) << result.messages;
  return readFile(output, 64);
}

inline std::shared_ptr<const CodeObject> build(const std::filesystem::path& source,
                                               AssemblyOptions options = {}) {
  if (options.target.target == nullptr) options.target = TargetId::parse("gfx906");
  return CodeObject::parse(assemble(source, options).codeObject, "built");
}

inline std::shared_ptr<const CodeObject> buildText(std::string_view text,
                                                   const AssemblyOptions& options = {}) {
  const ScratchFolder scratch;
  return build(scratch.write("k.s", text), options);
}

// The file names and lines that a kernel's code came from.
inline std::set<std::string> linesOf(const CodeObject& object, std::string_view kernel) {
  std::set<std::string> lines;
  const std::uint64_t entry = object.findKernel(kernel)->entryAddress;
  for (std::size_t offset = 0; offset < object.codeAt(entry).size(); offset += 4) {
    for (const SourceLine& line : object.place(entry + offset).lines) {
      EXPECT_TRUE(std::filesystem::exists(line.file)) << line.file;
      lines.insert(fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.line));
    }
  }
  return lines;
}

inline auto hasTheLinesOfCompiledCl() { return testing::IsSupersetOf({"compiled.cl:8", "compiled.cl:10"}); }

inline std::string errorOf(auto action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace gcnkit
