#pragma once

#include <cstdint>
#include <string_view>

#include "harness/values.h"

// Numbers as a user types them. These throw InputError.
namespace gcnkit::cli {

// The bits of a number of this type. A whole number in hex or binary gives the bits themselves.
std::uint64_t parseNumber(std::string_view text, ValueType type);
double parseReal(std::string_view text);

}  // namespace gcnkit::cli
