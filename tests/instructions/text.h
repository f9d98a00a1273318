#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gcnkit::cases {

std::string_view trim(std::string_view text);
// Splits at each separator outside parentheses, and trims the parts.
std::vector<std::string> split(std::string_view text, char separator);
std::vector<std::string> words(std::string_view text);
// Removes the prefix if it is there.
bool consume(std::string_view& text, std::string_view prefix);
// Removes and returns the leading letters, digits and underscores.
std::string_view takeName(std::string_view& text);
// A decimal or hex number that is the whole text. Throws InputError.
unsigned parseCount(std::string_view text, unsigned limit);

}  // namespace gcnkit::cases
