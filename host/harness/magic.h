#pragma once

// The constants of the magic division macros. This header needs nothing else of gcnkit. Each struct has the
// layout of the kernel argument type of the same name. A divisor of 0 throws, or in a constant expression
// does not compile.

#include <bit>
#include <cstdint>
#include <stdexcept>

namespace gcnkit {
namespace detail {

template <class T>
constexpr T nonZero(T divisor) {
  if (divisor == 0) throw std::domain_error("magic division: the divisor is 0");
  return divisor;
}

// quotient = (numerator * multiplier + addend) >> (bits of T + shift). The reciprocal is rounded up where
// that is exact for every numerator; otherwise rounding it down is, once the addend has added 1 to the
// numerator.
template <class T, class Wide>
constexpr void setMultiplyAdd(auto& magic) {
  const T divisor = magic.divisor;
  magic.shift = std::bit_width(divisor) - 1;
  const Wide power = Wide{1} << (8 * sizeof(T) + magic.shift);
  const bool roundUp = !std::has_single_bit(divisor) && divisor - power % divisor <= (T{1} << magic.shift);
  magic.multiplier = static_cast<T>((power - 1) / divisor + (roundUp ? 1 : 0));
  magic.addend = roundUp ? 0 : magic.multiplier;
}

}  // namespace detail

// For numerators below 2^31: quotient = (high word of numerator * multiplier, plus numerator) >> shift.
struct MagicU31 {
  std::uint32_t divisor, multiplier = 0, shift = 0;

  constexpr explicit MagicU31(std::uint32_t by) : divisor(detail::nonZero(by)) {
    if (by > 0x80000000) throw std::domain_error("magic division: MagicU31 takes divisors up to 2^31");
    shift = std::bit_width(by - 1);
    multiplier = static_cast<std::uint32_t>((((std::uint64_t{1} << shift) - by) << 32) / by + 1);
  }
};

struct MagicU32 {
  std::uint32_t divisor, multiplier = 0, shift = 0, addend = 0;

  constexpr explicit MagicU32(std::uint32_t by) : divisor(detail::nonZero(by)) {
    detail::setMultiplyAdd<std::uint32_t, std::uint64_t>(*this);
  }
};

// The multiplier is the low word of a 33-bit reciprocal of the divisor's magnitude; `sign` is -1 or 0.
struct MagicI32 {
  std::int32_t divisor, multiplier = 0, shift = 0, sign;

  constexpr explicit MagicI32(std::int32_t by) : divisor(detail::nonZero(by)), sign(by < 0 ? -1 : 0) {
    const std::uint64_t magnitude = by < 0 ? -std::int64_t{by} : by;
    shift = magnitude == 1 ? 0 : static_cast<std::int32_t>(std::bit_width(magnitude - 1)) - 1;
    multiplier = static_cast<std::int32_t>((std::uint64_t{1} << (32 + shift)) / magnitude + 1);
  }
};

struct MagicU64 {
  std::uint64_t divisor, multiplier = 0, addend = 0, shift = 0;

  constexpr explicit MagicU64(std::uint64_t by) : divisor(detail::nonZero(by)) {
    detail::setMultiplyAdd<std::uint64_t, __uint128_t>(*this);
  }
};

}  // namespace gcnkit
