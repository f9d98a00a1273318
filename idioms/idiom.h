#pragma once

// What the idioms' tests share.

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/harness.h"

namespace gcnkit::idioms {

using u32 = std::uint32_t;
using i32 = std::int32_t;

// The launch that idiom.inc expects.
inline constexpr std::size_t kItems = 256;
inline constexpr Grid kOneGroup = cover(kItems);

constexpr u32 byteOf(u32 value, unsigned index) { return value >> 8 * index & 0xff; }

// Values that tell the lanes apart, where edge values would repeat.
inline Buffer<u32> anyBits(KernelTest& test) { return Buffer(test.uniformValues<u32>(kItems, 0, ~0U)); }

}  // namespace gcnkit::idioms
