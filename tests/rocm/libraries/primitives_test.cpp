#include "primitives.h"

#include <numeric>
#include <random>

#include "hip/support.h"

namespace gcnkit {
namespace {

using Values = std::vector<int>;

class Rocprim : public EveryDevice {
 protected:
  // rocPRIM sorts in one block, by merging, or by passes, according to the count.
  static void expectSame(decltype(primitives::sum)* algorithm, int largest, Values (*reference)(Values)) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    for (const std::size_t count : {1, 1000, 70'001, 1'100'003}) {
      SCOPED_TRACE(count);
      Values values(count);
      for (int& value : values) value = std::uniform_int_distribution(-largest, largest)(random);
      const Values expected = reference(values);
      forEachDevice(
          [&] {
            const DeviceArray<int> in(values), out(expected.size());
            std::size_t bytes = 0;
            ASSERT_OK(algorithm(nullptr, bytes, in, out, count));
            const DeviceArray<char> storage(bytes);
            ASSERT_OK(algorithm(storage, bytes, in, out, count));
            EXPECT_EQ(out.values(), expected);
          },
          ROCM_TARGETS);
    }
  }
};

TEST_F(Rocprim, Reduce) {
  expectSame(primitives::sum, 1000,
             [](Values values) { return Values{std::reduce(values.begin(), values.end())}; });
}

TEST_F(Rocprim, Scan) {
  expectSame(primitives::inclusiveScan, 1000, [](Values values) {
    std::partial_sum(values.begin(), values.end(), values.begin());
    return values;
  });
}

TEST_F(Rocprim, RadixSort) {
  expectSame(primitives::radixSort, INT_MAX, [](Values values) {
    std::ranges::sort(values);
    return values;
  });
}

}  // namespace
}  // namespace gcnkit
