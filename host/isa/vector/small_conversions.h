#pragma once

#include "isa/modifiers.h"
#include "isa/small_float.h"
#include "isa/vector/logic.h"

// Conversions of one or two 8-bit or 4-bit floats, stochastic rounding, and 8-bit dot products. Results that
// are returned as bits keep their denormals in any mode.
namespace gcnkit::isa {

namespace small_float {

constexpr Narrowing narrowing(Mode mode, u32 scale = kUnitScale) {
  return {.scale = scale, .saturate = mode.has(Mode::kFp16Overflow)};
}

[[gnu::always_inline]] constexpr u32 encodePair(SmallFloat format, f32 low, f32 high, Narrowing how) {
  const u32 first = encodeSmall(format, low, how);
  return first | encodeSmall(format, high, how) << format.bits();
}

// Taken from the bits, since clang does not vectorise a loop that handles two f16 as one value.
template <class T>
[[gnu::always_inline]] inline f32 singleOf(const Pair<T>& pair, u32 index) {
  if constexpr (sizeof(T) == 4) {
    return index == 0 ? pair.low : pair.high;
  } else {
    return asSingle(bitCast<T>(static_cast<u16>(bitCast<u32>(pair) >> index * 16)));
  }
}

// The last two entries of op_sel name a byte of the destination.
constexpr u32 placeByte(u32 value, Old<u32> old, u32 byte) {
  return insertField(value, old.value, {byte * 8}, {8});
}

// The first entries name the part of the source.
constexpr u32 sourcePart(u32 source, OpSel select, u32 bits) { return source >> (select.value * bits % 32); }

// SDWA has chosen the byte on gfx942 and gfx950, and byte_sel does on gfx12.
template <SmallFloat kFormat>
[[gnu::always_inline]] inline f32 widen(u32 source, Selector byte, Mode mode) {
  return decodeSmall(onTarget(kFormat, mode), source >> byte.value * 8);
}

template <SmallFloat kFormat>
[[gnu::always_inline]] inline Pair<f32> widenPair(u16 source, Mode mode) {
  return {widen<kFormat>(source, {0}, mode), widen<kFormat>(source, {1}, mode)};
}

template <SmallFloat kFormat>
[[gnu::always_inline]] inline u16 narrowPair(f32 low, f32 high, Mode mode) {
  return encodePair(onTarget(kFormat, mode), low, high, narrowing(mode));
}

template <SmallFloat kFormat>
[[gnu::always_inline]] inline u32 narrowRandomly(f32 value, u32 random, Old<u32> old, OpSel select,
                                                 Selector byte, Mode mode) {
  const Narrowing how = stochastically<f32>(narrowing(mode), kFormat, random);
  return placeByte(encodeSmall(onTarget(kFormat, mode), value, how), old, select.value >> 2 | byte.value);
}

template <SmallFloat kOfA, SmallFloat kOfB>
[[gnu::always_inline]] inline u32 dot(u32 a, u32 b, f32 sum) {
  for (u32 bit = 0; bit < 32; bit += 8) sum += decodeSmall(kOfA, a >> bit) * decodeSmall(kOfB, b >> bit);
  return fp::bitsOf(sum);
}

template <SmallFloat kFormat>
[[gnu::always_inline]] inline u32 widenScaled(u32 source, u32 scale, OpSel select) {
  return decodeScaled<f32>(kFormat, sourcePart(source, select, 8), scale, {});
}

template <SmallFloat kFormat>
[[gnu::always_inline]] inline u32 widenScaledToHalf(u32 source, u32 scale, Old<u32> old, OpSel select,
                                                    Mode mode) {
  const u32 half = decodeScaled<f16>(kFormat, sourcePart(source, select, 8), scale, mode);
  return insertField(half, old.value, {(select.value >> 2 & 1) * 16}, {16});
}

template <SmallFloat kFormat, class T>
[[gnu::always_inline]] inline auto widenScaledPair(u32 source, u32 scale, OpSel select, Mode mode) {
  const u32 pair = sourcePart(source, select, 2 * kFormat.bits());
  const u32 low = decodeScaled<T>(kFormat, pair, scale, mode);
  const u32 high = decodeScaled<T>(kFormat, pair >> kFormat.bits(), scale, mode);
  if constexpr (sizeof(T) == 4) {
    return Words<2>{low, high};
  } else {
    return low | high << 16;
  }
}

template <SmallFloat kFormat>
[[gnu::always_inline]] inline u16 narrowScaledSingles(f32 low, f32 high, u32 scale, Mode mode) {
  return encodePair(kFormat, low, high, narrowing(mode, scaleIn(scale)));
}

template <SmallFloat kFormat, class T>
[[gnu::always_inline]] inline u16 narrowScaledHalves(Pair<T> values, u32 scale, Mode mode) {
  return narrowScaledSingles<kFormat>(singleOf(values, 0), singleOf(values, 1), scale, mode);
}

template <SmallFloat kFormat, class T = f32>
[[gnu::always_inline]] inline u32 narrowScaledRandomly(f32 value, u32 random, u32 scale, Old<u32> old,
                                                       OpSel select, Mode mode) {
  const Narrowing how = stochastically<T>(narrowing(mode, scaleIn(scale)), kFormat, random);
  return placeByte(encodeSmall(kFormat, value, how), old, select.value >> 2);
}

template <SmallFloat kFormat, class T>
[[gnu::always_inline]] inline u32 narrowScaledHalfRandomly(Pair<T> halves, u32 random, u32 scale,
                                                           Old<u32> old, OpSel select, Mode mode) {
  return narrowScaledRandomly<kFormat, T>(singleOf(halves, select.value & 1), random, scale, old, select,
                                          mode);
}

[[gnu::always_inline]] constexpr u32 singlesToFp4(f32 low, f32 high, u32 scale, Old<u32> old, OpSel select) {
  return placeByte(encodePair(kFp4, low, high, {scaleIn(scale)}), old, select.value >> 2);
}

template <class T>
[[gnu::always_inline]] inline u32 halvesToFp4(Pair<T> values, u32 scale, Old<u32> old, OpSel select) {
  return singlesToFp4(singleOf(values, 0), singleOf(values, 1), scale, old, select);
}

template <class T>
[[gnu::always_inline]] inline u32 pairToFp4Randomly(Pair<T> values, u32 random, u32 scale, Old<u32> old,
                                                    OpSel select) {
  const Narrowing how{scaleIn(scale)};
  const u32 low = encodeSmall(kFp4, singleOf(values, 0), stochastically<T>(how, kFp4, random));
  const u32 high = encodeSmall(kFp4, singleOf(values, 1), stochastically<T>(how, kFp4, v_prng_b32(random)));
  return placeByte(low | high << kFp4.bits(), old, select.value >> 2);
}

}  // namespace small_float

inline u16 v_cvt_sr_f16_f32(f32 value, u32 random, Mode mode) {
  const bool saturate = mode.has(Mode::kFp16Overflow) && fp::isFinite(value);
  return encodeSmall(kF16, value, stochastically<f32>({.saturate = saturate}, kF16, random));
}
inline u16 v_cvt_sr_bf16_f32(f32 value, u32 random) {
  return encodeSmall(kBf16, value, stochastically<f32>({}, kBf16, random));
}

inline constexpr auto v_cvt_f32_fp8 = small_float::widen<kFp8>;
inline constexpr auto v_cvt_f32_bf8 = small_float::widen<kBf8>;
inline constexpr auto v_cvt_pk_f32_fp8 = small_float::widenPair<kFp8>;
inline constexpr auto v_cvt_pk_f32_bf8 = small_float::widenPair<kBf8>;
inline constexpr auto v_cvt_pk_fp8_f32 = small_float::narrowPair<kFp8>;
inline constexpr auto v_cvt_pk_bf8_f32 = small_float::narrowPair<kBf8>;
inline constexpr auto v_cvt_sr_fp8_f32 = small_float::narrowRandomly<kFp8>;
inline constexpr auto v_cvt_sr_bf8_f32 = small_float::narrowRandomly<kBf8>;

inline constexpr auto v_dot4_f32_fp8_fp8 = small_float::dot<kFp8, kFp8>;
inline constexpr auto v_dot4_f32_fp8_bf8 = small_float::dot<kFp8, kBf8>;
inline constexpr auto v_dot4_f32_bf8_fp8 = small_float::dot<kBf8, kFp8>;
inline constexpr auto v_dot4_f32_bf8_bf8 = small_float::dot<kBf8, kBf8>;

inline constexpr auto v_cvt_scalef32_f32_fp8 = small_float::widenScaled<kFp8>;
inline constexpr auto v_cvt_scalef32_f32_bf8 = small_float::widenScaled<kBf8>;
inline constexpr auto v_cvt_scalef32_f16_fp8 = small_float::widenScaledToHalf<kFp8>;
inline constexpr auto v_cvt_scalef32_f16_bf8 = small_float::widenScaledToHalf<kBf8>;
inline constexpr auto v_cvt_scalef32_pk_f32_fp8 = small_float::widenScaledPair<kFp8, f32>;
inline constexpr auto v_cvt_scalef32_pk_f32_bf8 = small_float::widenScaledPair<kBf8, f32>;
inline constexpr auto v_cvt_scalef32_pk_f32_fp4 = small_float::widenScaledPair<kFp4, f32>;
inline constexpr auto v_cvt_scalef32_pk_f16_fp8 = small_float::widenScaledPair<kFp8, f16>;
inline constexpr auto v_cvt_scalef32_pk_f16_bf8 = small_float::widenScaledPair<kBf8, f16>;
inline constexpr auto v_cvt_scalef32_pk_f16_fp4 = small_float::widenScaledPair<kFp4, f16>;
inline constexpr auto v_cvt_scalef32_pk_bf16_fp8 = small_float::widenScaledPair<kFp8, bf16>;
inline constexpr auto v_cvt_scalef32_pk_bf16_bf8 = small_float::widenScaledPair<kBf8, bf16>;
inline constexpr auto v_cvt_scalef32_pk_bf16_fp4 = small_float::widenScaledPair<kFp4, bf16>;

inline constexpr auto v_cvt_scalef32_pk_fp8_f32 = small_float::narrowScaledSingles<kFp8>;
inline constexpr auto v_cvt_scalef32_pk_fp8_f16 = small_float::narrowScaledHalves<kFp8, f16>;
inline constexpr auto v_cvt_scalef32_pk_fp8_bf16 = small_float::narrowScaledHalves<kFp8, bf16>;
inline constexpr auto v_cvt_scalef32_sr_fp8_f32 = small_float::narrowScaledRandomly<kFp8>;
inline constexpr auto v_cvt_scalef32_sr_fp8_f16 = small_float::narrowScaledHalfRandomly<kFp8, f16>;
inline constexpr auto v_cvt_scalef32_sr_fp8_bf16 = small_float::narrowScaledHalfRandomly<kFp8, bf16>;
inline constexpr auto v_cvt_scalef32_pk_bf8_f32 = small_float::narrowScaledSingles<kBf8>;
inline constexpr auto v_cvt_scalef32_pk_bf8_f16 = small_float::narrowScaledHalves<kBf8, f16>;
inline constexpr auto v_cvt_scalef32_pk_bf8_bf16 = small_float::narrowScaledHalves<kBf8, bf16>;
inline constexpr auto v_cvt_scalef32_sr_bf8_f32 = small_float::narrowScaledRandomly<kBf8>;
inline constexpr auto v_cvt_scalef32_sr_bf8_f16 = small_float::narrowScaledHalfRandomly<kBf8, f16>;
inline constexpr auto v_cvt_scalef32_sr_bf8_bf16 = small_float::narrowScaledHalfRandomly<kBf8, bf16>;
inline constexpr auto v_cvt_scalef32_pk_fp4_f32 = small_float::singlesToFp4;
inline constexpr auto v_cvt_scalef32_pk_fp4_f16 = small_float::halvesToFp4<f16>;
inline constexpr auto v_cvt_scalef32_pk_fp4_bf16 = small_float::halvesToFp4<bf16>;
inline constexpr auto v_cvt_scalef32_sr_pk_fp4_f32 = small_float::pairToFp4Randomly<f32>;
inline constexpr auto v_cvt_scalef32_sr_pk_fp4_f16 = small_float::pairToFp4Randomly<f16>;
inline constexpr auto v_cvt_scalef32_sr_pk_fp4_bf16 = small_float::pairToFp4Randomly<bf16>;

}  // namespace gcnkit::isa
