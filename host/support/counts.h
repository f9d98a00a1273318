#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// Whole numbers as a user types them: in decimal, or after 0x or 0b. A leading zero does not mean octal.
namespace gcnkit {

std::optional<std::uint64_t> readCount(std::string_view text, std::uint64_t most = UINT64_MAX);

// `what` names the option or value, for the InputError that it throws.
std::uint64_t parseCount(std::string_view text, std::uint64_t least, std::uint64_t most,
                         std::string_view what);

struct CountRange {
  unsigned first;
  unsigned last;
};
// From a list such as 0-3,17. Empty if it is no such list, or has a number over `most`.
std::vector<CountRange> readRanges(std::string_view list, unsigned most);

}  // namespace gcnkit
