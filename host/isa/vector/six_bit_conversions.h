#pragma once

#include "isa/small_float.h"
#include "isa/vector/logic.h"

// Conversions between 32 six-bit floats, in six registers, and as many wider ones. The host's vectors run
// along the elements of one lane, so the work is kept out of the lane loop.
namespace gcnkit::isa {
namespace six_bit {

inline constexpr u32 kCount = 32;
inline constexpr u32 kBits = 6;
using Packed = Words<kCount * kBits / 32>;
template <class T>
using Wide = Words<kCount * sizeof(T) / 4>;

template <class T>
struct Elements {
  T at[kCount];
};

template <class T>
[[gnu::noinline]] Wide<T> decodeAll(const SmallFloat& given, const Packed& packed, u32 scale, Mode mode) {
  const SmallFloat format{given.exponentBits, given.fractionBits, given.bias, Specials::None};
  u32 codes[kCount];
#pragma unroll
  for (u32 index = 0; index < kCount; ++index) {
    const u32 bit = index * kBits;
    codes[index] = packed.at[bit / 32] >> bit % 32;
    if (bit % 32 + kBits > 32) codes[index] |= packed.at[bit / 32 + 1] << (32 - bit % 32);
  }
  Elements<T> result;
  for (u32 index = 0; index < kCount; ++index) {
    const u32 bits = decodeScaled<T>(format, codes[index], scale, mode);
    if constexpr (sizeof(T) == 4) {
      result.at[index] = bitCast<T>(bits);
    } else {
      result.at[index] = bitCast<T>(static_cast<u16>(bits));
    }
  }
  return bitCast<Wide<T>>(result);
}

// The operands are too wide for the lane loop to apply the denormal mode, which only f32 sources follow.
template <class T>
[[gnu::noinline]] Packed encodeAll(const SmallFloat& given, const Wide<T>& wide, Narrowing how, Mode mode) {
  constexpr u32 kKeepsDenormalSources = 1U << 4;
  const SmallFloat format{given.exponentBits, given.fractionBits, given.bias, Specials::None};
  const bool flush = sizeof(T) == 4 && !mode.has(kKeepsDenormalSources);
  const auto values = bitCast<Elements<T>>(wide);
  u32 codes[kCount] = {};
  for (u32 index = 0; how.stochastic && index < kCount; ++index, how.random = v_prng_b32(how.random))
    codes[index] = stochastically<T>(how, format, how.random).random;
  for (u32 index = 0; index < kCount; ++index) {
    const f32 value = asSingle(values.at[index]);
    how.random = codes[index];
    codes[index] = encodeSmall(format, flush ? fp::flushed(value) : value, how);
  }
  Packed packed{};
#pragma unroll
  for (u32 index = 0; index < kCount; ++index) {
    const u32 bit = index * kBits;
    packed.at[bit / 32] |= codes[index] << bit % 32;
    if (bit % 32 + kBits > 32) packed.at[bit / 32 + 1] |= codes[index] >> (32 - bit % 32);
  }
  return packed;
}

template <SmallFloat kFormat, class T>
Wide<T> widen(Packed packed, u32 scale, Mode mode) {
  return decodeAll<T>(kFormat, packed, scale, mode);
}

template <SmallFloat kFormat, class T>
Packed narrow(Wide<T> values, u32 scale, Mode mode) {
  return encodeAll<T>(kFormat, values, {scaleIn(scale)}, mode);
}

template <SmallFloat kFormat, class T>
Packed narrowRandomly(Wide<T> values, u32 random, u32 scale, Mode mode) {
  return encodeAll<T>(kFormat, values, {.scale = scaleIn(scale), .stochastic = true, .random = random}, mode);
}

template <SmallFloat kFormat>
Packed narrowInterleaved(Words<kCount / 2> even, Words<kCount / 2> odd, u32 scale, Mode mode) {
  Wide<f32> values;
  for (u32 index = 0; index < kCount / 2; ++index) {
    values.at[2 * index] = even.at[index];
    values.at[2 * index + 1] = odd.at[index];
  }
  return narrow<kFormat, f32>(values, scale, mode);
}

}  // namespace six_bit

inline constexpr auto v_cvt_scalef32_pk32_f32_fp6 = six_bit::widen<kFp6, f32>;
inline constexpr auto v_cvt_scalef32_pk32_f16_fp6 = six_bit::widen<kFp6, f16>;
inline constexpr auto v_cvt_scalef32_pk32_bf16_fp6 = six_bit::widen<kFp6, bf16>;
inline constexpr auto v_cvt_scalef32_2xpk16_fp6_f32 = six_bit::narrowInterleaved<kFp6>;
inline constexpr auto v_cvt_scalef32_pk32_fp6_f16 = six_bit::narrow<kFp6, f16>;
inline constexpr auto v_cvt_scalef32_pk32_fp6_bf16 = six_bit::narrow<kFp6, bf16>;
inline constexpr auto v_cvt_scalef32_sr_pk32_fp6_f32 = six_bit::narrowRandomly<kFp6, f32>;
inline constexpr auto v_cvt_scalef32_sr_pk32_fp6_f16 = six_bit::narrowRandomly<kFp6, f16>;
inline constexpr auto v_cvt_scalef32_sr_pk32_fp6_bf16 = six_bit::narrowRandomly<kFp6, bf16>;

inline constexpr auto v_cvt_scalef32_pk32_f32_bf6 = six_bit::widen<kBf6, f32>;
inline constexpr auto v_cvt_scalef32_pk32_f16_bf6 = six_bit::widen<kBf6, f16>;
inline constexpr auto v_cvt_scalef32_pk32_bf16_bf6 = six_bit::widen<kBf6, bf16>;
inline constexpr auto v_cvt_scalef32_2xpk16_bf6_f32 = six_bit::narrowInterleaved<kBf6>;
inline constexpr auto v_cvt_scalef32_pk32_bf6_f16 = six_bit::narrow<kBf6, f16>;
inline constexpr auto v_cvt_scalef32_pk32_bf6_bf16 = six_bit::narrow<kBf6, bf16>;
inline constexpr auto v_cvt_scalef32_sr_pk32_bf6_f32 = six_bit::narrowRandomly<kBf6, f32>;
inline constexpr auto v_cvt_scalef32_sr_pk32_bf6_f16 = six_bit::narrowRandomly<kBf6, f16>;
inline constexpr auto v_cvt_scalef32_sr_pk32_bf6_bf16 = six_bit::narrowRandomly<kBf6, bf16>;

}  // namespace gcnkit::isa
