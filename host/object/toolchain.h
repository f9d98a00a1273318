#pragma once

#include <filesystem>

namespace gcnkit {

// The clang that builds kernels: $GCNKIT_CLANG, or else the one found when gcnkit was built.
std::filesystem::path clangPath();
// The folder that holds gcnkit.inc.
std::filesystem::path macroFolder();

}  // namespace gcnkit
