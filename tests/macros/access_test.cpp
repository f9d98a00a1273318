#include <algorithm>

#include "harness/harness.h"

using namespace gcnkit;

using u32 = std::uint32_t;

KERNEL_TEST(access, CopiesOfEverySize) {
  constexpr u32 kLanes = 100;
  for (const auto& [type, bytes] : {std::pair{"ubyte", 1U},
                                    {"ushort", 2U},
                                    {"dword", 4U},
                                    {"dwordx2", 8U},
                                    {"dwordx3", 12U},
                                    {"dwordx4", 16U}}) {
    for (const auto& [how, count] :
         {std::pair{"buffer_", 0U}, {"buffer_", 70U}, {"based_", kLanes}, {"pointed_", kLanes}}) {
      const Buffer from(uniformValues<std::uint8_t>(count * bytes, 0, 255));
      const Buffer to(uniformValues<std::uint8_t>((kLanes + 1) * bytes, 0, 255));
      launch(std::string(how) + type, {1, kLanes}, from, to, count);
      expect(to, [&](std::size_t i) { return i < from.size() ? from[i] : to[i]; });
    }
  }
}

KERNEL_TEST(access, SignedLoadsAndZeroPastTheEnd) {
  const Buffer from(uniformValues<u32>(64, 0, 0xffffffff));
  const Buffer<std::int32_t> to(4 * from.size());
  launch("extend", {1, 64}, from, to, 4 * 50);
  expect(to, [&](std::size_t i) -> std::int32_t {
    if (i % 4 < 2 && i / 4 >= 50) return 0;
    return i % 2 == 0 ? static_cast<std::int8_t>(from[i / 4] >> 8)
                      : static_cast<std::int16_t>(from[i / 4] >> 16);
  });
}

KERNEL_TEST(access, LoadsOverAddresses) {
  const Buffer from(edgeValues<u32>(64));
  const Buffer<u32> to(64);
  launch("overwritten_addresses", {1, 64}, from, to);
  expect(to, [&](std::size_t i) { return 5 * from[i] + from[0]; });
}

KERNEL_TEST(access, Atomics) {
  constexpr u32 kLanes = 150;
  std::vector<u32> values = edgeValues<u32>(kLanes);
  for (u32& value : values) value = (value | 0x100) & ~0x200U;  // so that `and` and `or` each keep a bit
  std::vector<u32> expected = {0, 0, 0, 0, ~0U, 0, 0, ~0U, 0, 0, 0, 0, 0};
  const Buffer cells(expected);
  const Buffer<u32> tickets(kLanes);
  launch("atomics", {1, kLanes}, Buffer(values), cells, tickets);

  const auto asSigned = [](u32 a, u32 b) {
    return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
  };
  for (const u32 value : values) {
    const std::vector<u32>& old = expected;
    expected = {old[0] + 1,
                old[1] + value,
                old[2] - value,
                std::min(old[3], value, asSigned),
                std::min(old[4], value),
                std::max(old[5], value, asSigned),
                std::max(old[6], value),
                old[7] & value,
                old[8] | value,
                old[9] ^ value,
                (old[10] + 1) % 7,
                (old[11] + 6) % 7,
                6};
  }
  expect(cells, expected);
  std::vector<u32> sorted = tickets.read();
  std::ranges::sort(sorted);
  expect("sorted tickets", sorted, [](std::size_t i) { return i; });
}

KERNEL_TEST(access, LdsAndBarriers) {
  const Buffer data(edgeValues<u32>(200));
  launch("reverse", {1, 200, 800}, data, Buffer<u32>(200));
  expect(data, [&](std::size_t i) { return data[199 - i] - data[i]; });
}

KERNEL_TEST(access, PrivateMemory) {
  const Buffer<u32> out(400);
  launch("private_array", {4, 100}, out);
  expect(out, [](std::size_t i) { return i + i % 4 + i % 256; });
}
