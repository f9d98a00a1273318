#include "rocm/rocrand.h"

#include <rocrand/rocrand_kernel.h>

namespace gcnkit {
namespace {

using Rocrand = EveryDevice;

constexpr std::uint64_t kSeed = 0x123456789abcdef;
constexpr std::size_t kCount = 4096;

TEST_F(Rocrand, PhiloxGivesTheKnownAnswer) {
  // For a counter and a key of zero, in Random123's kat_vectors.
  forEachDevice(
      [] {
        EXPECT_THAT(generated(ROCRAND_RNG_PSEUDO_PHILOX4_32_10, 0, 4, rocrand_generate),
                    ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
      },
      ROCM_TARGETS);
}

TEST_F(Rocrand, PhiloxMatchesItsHostEngine) {
  std::vector<unsigned> words;
  for (rocrand_state_philox4x32_10 state(kSeed, 0, 0); words.size() < kCount;)
    words.push_back(rocrand(&state));
  std::vector<double> normal;
  for (rocrand_state_philox4x32_10 state(kSeed, 0, 0); normal.size() < kCount;) {
    const double2 pair = rocrand_normal_double2(&state);
    normal.insert(normal.end(), {pair.x, pair.y});
  }
  forEachDevice(
      [&] {
        constexpr auto kType = ROCRAND_RNG_PSEUDO_PHILOX4_32_10;
        EXPECT_EQ(generated(kType, kSeed, kCount, rocrand_generate), words);
        EXPECT_THAT(generated(kType, kSeed, kCount, rocrand_generate_normal_double, 0.0, 1.0),
                    testing::Pointwise(testing::DoubleNear(1e-13), normal));
      },
      ROCM_TARGETS);
}

}  // namespace
}  // namespace gcnkit
