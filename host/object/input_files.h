#pragma once

#include <filesystem>
#include <vector>

#include "object/program.h"

namespace gcnkit {

// The files that a build of the program depends on, through .include, .incbin or the C preprocessor. `text`
// is the source as it was preprocessed. Each path is absolute.
std::vector<std::filesystem::path> inputFiles(const Program& program, std::string_view text,
                                              const std::vector<std::filesystem::path>& includePaths);

}  // namespace gcnkit
