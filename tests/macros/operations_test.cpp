#include <algorithm>
#include <bit>

#include "harness/harness.h"

using namespace gcnkit;

namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr u64 low(u64 value) { return static_cast<u32>(value); }
constexpr u64 high(u64 value) { return value >> 32; }
constexpr bool negative(u64 word) { return static_cast<std::int32_t>(word) < 0; }

// Edges of 64 bits, then pairs of 32-bit edges.
std::vector<u64> operands(KernelTest& test) {
  std::vector<u64> values = test.edgeValues<u64>(96);
  for (const u64 word : test.edgeValues<u32>(96)) values.push_back(word << 32 | test.edgeValues<u32>(1)[0]);
  return values;
}

// Groups of 96 leave half a wave64 idle; a group of one has the operands in SGPRs too.
constexpr u32 kVector = 96;
constexpr u32 kScalar = 1;

void check(KernelTest& test, const std::string& kernel, u32 groupSize, const auto& reference) {
  const Buffer a(operands(test));
  const Buffer b(operands(test));
  const Buffer<u64> result(a.size());
  test.launch(kernel, cover(a.size(), groupSize), a, b, result);
  test.expect(result, [&](std::size_t i) { return reference(a[i], b[i]); });
}

}  // namespace

KERNEL_TEST(operations, Sums) {
  check(*this, "add32", kVector, [](u64 a, u64 b) { return low(a + b); });
  check(*this, "sub32", kVector, [](u64 a, u64 b) { return low(a - b); });
  check(*this, "add64_v", kVector, std::plus<u64>());
  check(*this, "sub64_v", kVector, std::minus<u64>());
  check(*this, "add64_s", kScalar, std::plus<u64>());
  check(*this, "sub64_s", kScalar, std::minus<u64>());
}

KERNEL_TEST(operations, Products) {
  check(*this, "mad", kVector, [](u64 a, u64 b) { return low(a) * high(a) + b; });
  for (const char* kernel : {"high_u32_s", "high_u32_no_lanes_s"}) {
    check(*this, kernel, kScalar, [](u64 a, u64 b) { return high(low(a) * low(b)); });
  }
  check(*this, "high_i32_s", kScalar, [](u64 a, u64 b) {
    return high(std::int64_t{static_cast<std::int32_t>(a)} * static_cast<std::int32_t>(b));
  });
}

KERNEL_TEST(operations, Pointers) {
  for (const u64 scale : {1, 8, 12, 1000}) {
    for (const std::string kernel : {"pointer_v_", "pointer_s_"}) {
      check(*this, kernel + std::to_string(scale), kScalar, [&](u64 a, u64 b) { return a + low(b) * scale; });
    }
  }
  check(*this, "slice_s", kScalar, [](u64 a, u64 b) {
    const u64 left = high(b) > low(b) ? high(b) - low(b) : 0;
    return (a + low(b) * 12) ^ (std::min<u64>(left, 0x80000000 / 12) * 12 << 32);
  });
}

KERNEL_TEST(operations, LaneMasks) {
  check(*this, "smaller", kVector, [](u64 a, u64 b) { return std::min(low(a), low(b)); });
  for (const char* kernel : {"bit_width", "bit_width_narrowing"})
    check(*this, kernel, kVector, [](u64 a, u64) { return std::bit_width(low(a)); });
  check(*this, "masks", kVector, [](u64 a, u64 b) {
    const bool p = negative(a);
    const bool q = negative(b);
    return u64{1} << 32 | (p && q) | (p || q) << 1 | (p != q) << 2 | (p && !q) << 3 | (p || !q) << 4;
  });
  for (const u32 groupSize : {kVector, kScalar}) {  // a lone lane takes the jumps over empty branches
    check(*this, "branches", groupSize, [](u64 a, u64 b) {
      return (u64{4} << 32) + (low(a) >= low(b) ? 3 : negative(high(a)) ? 12 : 11);
    });
  }
}

KERNEL_TEST(operations, FirstLaneAndLaneId) {
  const Buffer a(operands(*this));
  const Buffer b(operands(*this));
  const Buffer<u64> result(a.size());
  launch("first_active", cover(a.size(), kVector), a, b, result);
  expect(result, [&](std::size_t i) {
    const u64 lane = i % kVector % waveSize();
    if (!negative(a[i])) return lane << 32;
    std::size_t first = i - lane;
    while (!negative(a[first])) ++first;
    return lane << 32 | low(b[first]);
  });
}

KERNEL_TEST(operations, WaitStates) {
  const Buffer a(operands(*this));
  const Buffer b(operands(*this));
  const Buffer<u64> result(a.size());
  launch("wait_states", cover(a.size(), kVector), a, b, result);
  expect(result,
         [&](std::size_t i) { return u64{std::bit_cast<u32>(0.25F)} << 32 | low(a[i ^ 1] + b[i ^ 1]); });
}
