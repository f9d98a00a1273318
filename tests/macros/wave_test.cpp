#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "harness/harness.h"

using namespace gcnkit;

namespace {

using u32 = std::uint32_t;
using i32 = std::int32_t;

// Groups of 160 end in half a wave64. The first has every lane active, the second none, and the rest some.
constexpr u32 kGroup = 160;
constexpr u32 kCount = 4 * kGroup;

std::vector<u32> activeLanes(KernelTest& test, u32 count = kCount, u32 group = kGroup) {
  std::vector<u32> on = test.uniformValues<u32>(count, 0, 2);
  if (count <= 2 * group) return on;
  std::fill_n(on.begin(), group, 1);
  std::fill_n(on.begin() + group, group, 0);
  return on;
}

std::size_t waveStart(const KernelTest& test, std::size_t i) { return i - i % kGroup % test.waveSize(); }

template <class T>
struct Operation {
  std::string name;
  T identity;
  T (*combine)(T, T);

  T tree(std::span<const T> values) const {
    if (values.size() <= 1) return values.empty() ? identity : values[0];
    const std::size_t half = std::bit_ceil(values.size()) / 2;
    return combine(tree(values.first(half)), tree(values.subspan(half)));
  }
};

// Reductions must match the stated tree exactly. A scan's order is not stated, so it has a tolerance.
template <class T>
void check(KernelTest& test, const Operation<T>& op, const std::vector<T>& values, Tolerance scan = exact()) {
  const Buffer x(values);
  const Buffer on(activeLanes(test));
  std::vector<T> taken = values;
  for (std::size_t i = 0; i < kCount; ++i) taken[i] = on[i] != 0 ? values[i] : op.identity;
  const auto over = [&](std::size_t first, std::size_t end) { return op.tree({&taken[first], end - first}); };
  const auto run = [&](const std::string& kernel, Tolerance tolerance, const auto& reference) {
    const Buffer<T> result(kCount);
    test.launch(kernel + op.name, cover(kCount, kGroup), x, on, result);
    test.expect(result, reference, tolerance);
  };
  run("reduce_", exact(), [&](std::size_t i) {
    const std::size_t first = waveStart(test, i);
    return over(first, std::min(first + test.waveSize(), i - i % kGroup + kGroup));
  });
  run("group_", exact(), [&](std::size_t i) { return over(i - i % kGroup, i - i % kGroup + kGroup); });
  run("inclusive_", scan, [&](std::size_t i) { return on[i] != 0 ? over(waveStart(test, i), i + 1) : x[i]; });
  run("exclusive_", scan, [&](std::size_t i) { return on[i] != 0 ? over(waveStart(test, i), i) : x[i]; });
}

template <class T>
void checkOrdered(KernelTest& test, const std::string& type) {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> values = test.uniformValues(kCount, Limits::min(), Limits::max());
  check<T>(test, {"min_" + type, Limits::max(), [](T a, T b) { return std::min(a, b); }}, values);
  check<T>(test, {"max_" + type, Limits::min(), [](T a, T b) { return std::max(a, b); }}, values);
  check<T>(test, {"add_" + type, 0, [](T a, T b) { return static_cast<T>(std::int64_t{a} + b); }}, values);
}

}  // namespace

KERNEL_TEST(wave, Integers) {
  checkOrdered<u32>(*this, "u32");
  checkOrdered<i32>(*this, "i32");
  std::vector<u32> bits = uniformValues<u32>(kCount, 0, 127);  // sparse, so that no result fills up at once
  for (u32& value : bits) value = value < 32 ? 1U << value : 0;
  check<u32>(*this, {"or_b32", 0, [](u32 a, u32 b) { return a | b; }}, bits);
  for (u32& value : bits) value = ~value;
  check<u32>(*this, {"and_b32", ~0U, [](u32 a, u32 b) { return a & b; }}, bits);
  check<u32>(*this, {"xor_b32", 0, [](u32 a, u32 b) { return a ^ b; }}, edgeValues<u32>(kCount));
}

KERNEL_TEST(wave, Floats) {
  const Operation<float> add{"add_f32", -0.0F, [](float a, float b) { return a + b; }};
  std::vector<float> values = uniformValues(kCount, 0.5F, 1.6F);
  check(*this, add, values, relative(1e-6));
  check(*this, add, std::vector(kCount, -0.0F));
  check<float>(*this, {"mul_f32", 1, [](float a, float b) { return a * b; }}, values, relative(1e-5));
  values = uniformValues(kCount, -9.0F, 9.0F);
  for (std::size_t i = 0; i < kCount; i += 5) values[i] = NAN;
  check<float>(*this, {"min_f32", NAN, [](float a, float b) { return std::fmin(a, b); }}, values);
  check<float>(*this, {"max_f32", NAN, [](float a, float b) { return std::fmax(a, b); }}, values);
}

KERNEL_TEST(wave, Broadcast) {
  const u32 size = waveSize();
  const Buffer x(uniformValues<u32>(kCount, 0, ~0U));
  const Buffer on(activeLanes(*this));
  const Buffer<u32> result(kCount);
  launch("broadcast_last", cover(kCount, 128), x, on, result);
  expect(result, [&](std::size_t i) { return x[i | (size - 1)]; });
  launch("broadcast_chosen", cover(kCount, 128), x, on, result);
  expect(result, [&](std::size_t i) {
    if (on[i] == 0) return x[i];
    std::size_t first = i - i % size;
    while (on[first] == 0) ++first;
    return x[i - i % size + x[first] % size];
  });
}

KERNEL_TEST(wave, Ballot) {
  const Buffer x(edgeValues<i32>(kCount));
  const Buffer on(activeLanes(*this));
  const Buffer<i32> result(kCount);
  launch("ballot", cover(kCount, kGroup), x, on, result);
  expect(result, [&](std::size_t i) {
    if (on[i] == 0) return x[i];
    i32 counts = 0;
    const std::size_t first = waveStart(*this, i);
    for (std::size_t lane = first; lane < kCount && waveStart(*this, lane) == first; ++lane) {
      if (on[lane] != 0 && x[lane] < 0) counts += lane < i ? 257 : 256;
    }
    return counts;
  });
}

KERNEL_TEST(wave, GroupsOfAnyShape) {
  const auto checkShape = [&](const char* kernel, Extent shape) {
    const u32 count = shape.x * shape.y * shape.z;
    const Buffer x(uniformValues<u32>(count, 0, ~0U));
    const Buffer on(activeLanes(*this, count, count));
    const Buffer<u32> result(count);
    launch(kernel, {1, shape}, x, on, result);
    u32 sum = 0;
    u32 most = 0;
    for (u32 i = 0; i < count; ++i) {
      sum += on[i] != 0 ? x[i] : 0;
      most = std::max(most, on[i] != 0 ? x[i] : 0);
    }
    expect(result, std::vector(count, sum ^ most));
  };
  for (const Extent shape : {Extent{1}, {33}, {65}, {1024}, {1, 993}, {24, 11}, {3, 2, 50}}) {
    checkShape("any_shape", shape);
  }
  checkShape("fixed_shape", {5, 7, 9});
}
