#pragma once

#include <filesystem>

#include "object/assembler.h"

namespace gcnkit {

// The file that holds `source` assembled, under `folder`. It is assembled again only if the source, a file
// that it includes, the options, clang or this program has changed. Safe to call from several threads and
// processes. Throws InputError.
std::filesystem::path cachedCodeObject(const std::filesystem::path& source, const AssemblyOptions& options,
                                       const std::filesystem::path& folder);

std::filesystem::path programPath();

}  // namespace gcnkit
