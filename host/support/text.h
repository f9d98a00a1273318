#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gcnkit {

// Empty if it is not set.
std::string_view environmentVariable(const char* name);

// Empty parts are kept.
std::vector<std::string_view> splitAt(std::string_view text, char separator);

// As in "1 lane" and "2 lanes".
std::string counted(std::uint64_t count, std::string_view noun);

// With commas between them. A long list ends as in "and 12 more".
std::string listed(const std::vector<std::string>& names);

// Each line two spaces in, and the last one ended.
std::string indented(std::string_view text);

// Quoted, if a shell would make anything else of it.
std::string shellWord(std::string_view text);

// As a string literal for the assembler or the C preprocessor.
std::string stringLiteral(std::string_view text);

}  // namespace gcnkit
