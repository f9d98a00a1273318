#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnkit::snippet {

std::string_view trim(std::string_view text);
// Splits at each separator outside parentheses and brackets, and trims the parts.
std::vector<std::string> split(std::string_view text, char separator);
std::vector<std::string> words(std::string_view text);
std::optional<unsigned> indexOfWord(std::string_view list, std::string_view word);
// What lies on either side of the first `mark`, trimmed. Throws InputError if there is none.
std::pair<std::string_view, std::string_view> divideAt(std::string_view text, std::string_view mark);
// Removes the prefix if it is there.
bool consume(std::string_view& text, std::string_view prefix);
// Removes and returns the leading letters, digits and underscores.
std::string_view takeName(std::string_view& text);
// Throws InputError.
unsigned parseUpTo(std::string_view text, unsigned limit);

}  // namespace gcnkit::snippet
