// The generators that first set up an engine for each of many work-items, and the quasi-random one.
#include "rocm/rocrand.h"

#include <rocrand/rocrand_kernel.h>
#include <rocrand/rocrand_sobol32_precomputed.h>

namespace gcnkit {
namespace {

constexpr std::uint64_t kSeed = 0x12345678;
constexpr std::size_t kCount = 2000;

class Rocrand : public EveryDevice {
 protected:
  static void expectSame(rocrand_rng_type type, std::optional<std::uint64_t> seed,
                         const std::function<unsigned(unsigned)>& onHost) {
    std::vector<unsigned> expected;
    while (expected.size() < kCount) expected.push_back(onHost(expected.size()));
    forEachDevice([&] { EXPECT_EQ(generated(type, seed, kCount, rocrand_generate), expected); },
                  ROCM_TARGETS);
  }

  // Value i is the first of subsequence i.
  template <class Engine>
  static unsigned firstOf(unsigned subsequence) {
    Engine engine(kSeed, subsequence, 0);
    return rocrand(&engine);
  }
};

TEST_F(Rocrand, XorwowMatchesItsHostEngine) {
  expectSame(ROCRAND_RNG_PSEUDO_XORWOW, kSeed, firstOf<rocrand_state_xorwow>);
}

TEST_F(Rocrand, Mrg32k3aMatchesItsHostEngine) {
  expectSame(ROCRAND_RNG_PSEUDO_MRG32K3A, kSeed, firstOf<rocrand_state_mrg32k3a>);
}

TEST_F(Rocrand, SobolMatchesItsHostEngine) {
  expectSame(ROCRAND_RNG_QUASI_SOBOL32, std::nullopt,
             [](unsigned index) { return rocrand_state_sobol32(h_sobol32_direction_vectors, index).next(); });
}

}  // namespace
}  // namespace gcnkit
