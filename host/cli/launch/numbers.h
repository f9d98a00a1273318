#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "harness/values.h"

// Numbers as a user types them. These throw InputError.
namespace gcnkit::cli {

// The bits of a number of this type. A whole number in hex or binary gives the bits themselves.
std::uint64_t parseNumber(std::string_view text, ValueType type);
// `what` names the option or value for the message.
std::uint64_t parseCount(std::string_view text, std::uint64_t least, std::uint64_t most,
                         std::string_view what);

// Empty parts are kept.
std::vector<std::string_view> splitAt(std::string_view text, char separator);

}  // namespace gcnkit::cli
