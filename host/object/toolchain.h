#pragma once

#include <filesystem>
#include <optional>

namespace gcnkit {

// The clang that builds kernels: $GCNKIT_CLANG, the one found when gcnkit was built, or the one on the PATH.
std::filesystem::path clangPath();
// The ld.lld that it would run: the one beside it, or else the one on the PATH.
std::filesystem::path linkerPath();

// The program or shared library that this code is linked into.
std::filesystem::path gcnkitBinary();
// The installation or build folder that holds gcnkitBinary(). Both have bin/, lib/ and share/gcnkit/.
std::filesystem::path gcnkitRoot();
// The folder that holds gcnkit.inc.
std::filesystem::path macroFolder();

bool isInMacroLibrary(const std::filesystem::path& file);

// `name`, from the nearest folder above `start` that has it.
std::optional<std::filesystem::path> findAbove(const std::filesystem::path& start,
                                               const std::filesystem::path& name);

}  // namespace gcnkit
