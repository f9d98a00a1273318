#include "idiom.h"

namespace gcnkit::idioms {

KERNEL_TEST(buffer_out_of_range, LoadsZeroAndDropsStores) {
  const Buffer from = anyBits(*this), to = anyBits(*this);
  launch("buffer_out_of_range", kOneGroup, from, to, 100, 201);
  expect(to, [&](std::size_t i) { return i < 100 ? from[i] : i < 201 ? 0 : to[i]; });
}

KERNEL_TEST(direct_to_lds, Reverses) {
  const Buffer from = anyBits(*this);
  const Buffer<u32> to(kItems);
  launch("direct_to_lds", kOneGroup, from, to);
  expect(to, [&](std::size_t i) { return from[kItems - 1 - i]; });
}

KERNEL_TEST(private_array, Picks) {
  const Buffer rows(edgeValues<u32>(4 * kItems)), indices(uniformValues<u32>(kItems, 0, 3));
  const Buffer<u32> picks(kItems);
  launch("private_array", kOneGroup, rows, indices, picks);
  expect(picks, [&](std::size_t i) { return rows[4 * i + indices[i]]; });
}

KERNEL_TEST(atomic_compaction, KeepsEachNegativeOnce) {
  std::vector<i32> kept = edgeValues<i32>(kItems);
  std::fill_n(kept.begin() + 64, 64, 1);  // a wave that keeps nothing
  const Buffer values(kept);
  const Buffer<i32> list(kItems);
  const Buffer length(std::vector<u32>{0});
  launch("atomic_compaction", kOneGroup, values, list, length);
  std::erase_if(kept, [](i32 value) { return value >= 0; });
  expect(length, std::vector{static_cast<u32>(kept.size())});
  std::vector<i32> found = list.read(0, kept.size());
  std::sort(kept.begin(), kept.end());
  std::sort(found.begin(), found.end());
  expect("the sorted list", found, kept);
}

KERNEL_TEST(atomic_float_add, SumsEachBin) {
  const std::vector<i32> whole = uniformValues(kItems, -1000, 1000);  // so that every order gives one sum
  const Buffer value(std::vector<float>(whole.begin(), whole.end()));
  const Buffer bin(uniformValues<u32>(kItems, 0, 9));
  std::vector<float> expected(10, 0.5F);
  const Buffer sums(expected);
  launch("atomic_float_add", kOneGroup, value, bin, sums);
  for (std::size_t i = 0; i < kItems; ++i) expected[bin[i]] += value[i];
  expect(sums, expected);
}

KERNEL_TEST(lds_histogram, CountsLowBytes) {
  const Buffer value(edgeValues<u32>(kItems));
  const Buffer<u32> count(kItems);
  launch("lds_histogram", kOneGroup, value, count);
  std::vector<u32> expected(kItems);
  for (std::size_t i = 0; i < kItems; ++i) ++expected[byteOf(value[i], 0)];
  expect(count, expected);
}

KERNEL_TEST(lds_compare_swap, Multiplies) {
  std::vector<u32> odd = uniformValues<u32>(kItems, 0, ~0U);  // even factors would soon make it 0
  u32 expected = 1;
  for (u32& factor : odd) expected *= (factor |= 1);
  const Buffer<u32> product(kItems);
  launch("lds_compare_swap", kOneGroup, Buffer(odd), product);
  expect(product, std::vector(kItems, expected));
}

}  // namespace gcnkit::idioms
