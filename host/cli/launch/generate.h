#pragma once

#include <cstdint>
#include <string_view>

#include "harness/npy.h"

namespace gcnkit::cli {

// The array that a recipe such as zeros:3x4, range:100:1 or 1,2,3 stands for. Throws InputError, and does so
// at once for an array of over `mostBytes`.
NpyArray generate(std::string_view recipe, ValueType type, std::uint64_t seed, std::size_t mostBytes);

}  // namespace gcnkit::cli
