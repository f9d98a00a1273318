#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/scratch_folder.h"

namespace gcnkit {

struct ClangResult {
  bool succeeded = false;
  std::string messages;
  std::string cutShort;  // why, if it crashed or reached a limit
};

// Runs clang within limits on time, memory and output. Throws InputError if there is no clang to run.
ClangResult runClang(const std::vector<std::string>& arguments, const ScratchFolder& scratch);
// Makes a code object with that clang's lld, in the same way. It is quicker to start than through clang.
ClangResult runLinker(const std::filesystem::path& object, const std::filesystem::path& output,
                      const ScratchFolder& scratch);

}  // namespace gcnkit
