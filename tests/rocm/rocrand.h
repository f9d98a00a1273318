#pragma once

#include "hip/support.h"

// The engines in these headers compile for the host too.
#define FQUALIFIERS inline
#include <rocrand/rocrand.h>

namespace gcnkit {

// `count` values from a new generator of the library. `generate` is one of its rocrand_generate functions.
template <class T, class... Parameters>
std::vector<T> generated(rocrand_rng_type type, std::optional<std::uint64_t> seed, std::size_t count,
                         rocrand_status (*generate)(rocrand_generator, T*, std::size_t, Parameters...),
                         Parameters... parameters) {
  rocrand_generator generator = nullptr;
  const DeviceArray<T> out(count);
  EXPECT_EQ(rocrand_create_generator(&generator, type), ROCRAND_STATUS_SUCCESS);
  if (seed) EXPECT_EQ(rocrand_set_seed(generator, *seed), ROCRAND_STATUS_SUCCESS);
  EXPECT_EQ(generate(generator, out, count, parameters...), ROCRAND_STATUS_SUCCESS);
  std::vector<T> values = out.values();
  EXPECT_EQ(rocrand_destroy_generator(generator), ROCRAND_STATUS_SUCCESS);
  return values;
}

}  // namespace gcnkit
