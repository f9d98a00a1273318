#pragma once

#include <string_view>

namespace gcnkit {

// Gives the bytes to the parser of this name, which may refuse them, and must do nothing worse. False if
// there is no such parser.
bool tryParser(std::string_view name, std::string_view bytes);

}  // namespace gcnkit
