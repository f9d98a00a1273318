#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "object/source_place.h"

namespace gcnkit {

// A source file with no byte order mark, and with every line ended by one '\n'. Throws InputError.
std::string readSourceText(const std::filesystem::path& file);
// The text of one line, if its file can still be read and is that long.
std::optional<std::string> readSourceLine(const SourceLine& line);

}  // namespace gcnkit
