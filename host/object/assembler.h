#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "target/target.h"

namespace gcnkit {

struct AssemblyOptions {
  TargetId target;
  bool wave64 = false;  // on a target that has both sizes
  std::vector<std::filesystem::path> includePaths;
  std::vector<std::string> definitions;  // NAME=VALUE
  unsigned codeObjectVersion = 5;
};

struct Assembled {
  std::vector<std::byte> codeObject;
  std::string warnings;                       // as clang and lld print them
  std::vector<std::filesystem::path> inputs;  // the source, and each file that it might read
};

// Assembles and links with clang, with the macro library on the include path and true source lines recorded.
// Throws InputError, which holds clang's messages.
Assembled assemble(const std::filesystem::path& source, const AssemblyOptions& options);

}  // namespace gcnkit
