#pragma once

#include <cstdio>
#include <string>
#include <string_view>

// Colour is used only on a terminal, and never if NO_COLOR is set or TERM is dumb.
namespace gcnkit {

enum class Colour { Bold = 1, Red = 31, Green = 32, Magenta = 35, Cyan = 36 };

std::string paint(std::FILE* stream, Colour colour, std::string_view text);
// Prints messages in the compiler's form to standard error, with their severities in colour.
void printMessages(std::string_view text);

}  // namespace gcnkit
