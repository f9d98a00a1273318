#pragma once

#include <cstring>
#include <vector>

#include "harness/values.h"

namespace gcnkit {

// Seeded inputs: the same on every machine and with every standard library.
class Inputs {
 public:
  explicit Inputs(std::uint64_t seed = 0) : state_(seed) {}

  // About half are edges. For integers: powers of two, their neighbours and their negations, which include 0
  // and the limits. For floats: zeros, denormals, the limits, infinities, NaNs and the neighbours of 1.
  template <class T>
  std::vector<T> edgeValues(std::size_t count) {
    static_assert(ValueType::of<T>().kind != ValueType::Kind::Struct);
    std::vector<T> values(count);
    for (T& value : values) {
      const std::uint64_t bits = edgeBits(ValueType::of<T>());
      std::memcpy(&value, &bits, sizeof value);
    }
    return values;
  }

  // Evenly spread from `least` to `most`; for integers, both are included.
  template <class T>
  std::vector<T> uniformValues(std::size_t count, T least, T most) {
    std::vector<T> values(count);
    for (T& value : values) value = between(least, most);
    return values;
  }

  template <class T>
  T between(T least, T most) {
    if constexpr (std::is_integral_v<T>) {
      const auto first = static_cast<std::uint64_t>(least);  // NOLINT(bugprone-signed-char-misuse)
      return static_cast<T>(first + upTo(static_cast<std::uint64_t>(most) - first));
    } else {
      const double fraction = static_cast<double>(randomBits() >> 11) * 0x1p-53;
      return static_cast<T>(least * (1 - fraction) + most * fraction);
    }
  }

  std::uint64_t randomBits();
  std::uint64_t edgeBits(ValueType type);

 private:
  std::uint64_t upTo(std::uint64_t most);
  std::uint64_t edgeFloatBits(unsigned width);

  std::uint64_t state_;
};

}  // namespace gcnkit
