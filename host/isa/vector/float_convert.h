#pragma once

#include "isa/float_format.h"
#include "isa/modifiers.h"

// Conversions between floats, and to and from integers.
namespace gcnkit::isa {
namespace fp {

template <class To, class From>
To converted(From x) {
  return static_cast<To>(x);
}

// Compilers convert an unsigned number by a subtraction, which makes zero negative when rounding down.
inline f32 fromUnsignedHalf(u16 x) {
  return static_cast<f32>(static_cast<i16>(x)) + (x > 0x7fff ? 65536.0F : 0.0F);
}
inline f32 fromUnsigned(u32 x) { return fromUnsignedHalf(x >> 16) * 65536 + fromUnsignedHalf(x); }

template <unsigned kIndex>
f32 fromByte(u32 x) {
  return static_cast<f32>(x >> 8 * kIndex & 0xff);
}

// Rounds toward zero and saturates. NaN gives 0.
template <class Integer, class T>
Integer toInteger(T source) {
  constexpr bool kSigned = Integer(-1) < 0;
  constexpr Wide<T> kEnd = powerOfTwo<Wide<T>>(kBitsOf<Integer> - kSigned);
  constexpr Wide<T> kBelowEnd = fromBits<Wide<T>>(bitsOf(kEnd) - 1);
  constexpr auto kHighest = static_cast<Integer>((u64{1} << (kBitsOf<Integer> - kSigned)) - 1);
  const Wide<T> x = source;
  const auto inRange = static_cast<Integer>(limited<Wide<T>>(x, kSigned ? -kEnd : 0, kBelowEnd));
  return x >= kEnd ? kHighest : isNan(x) ? 0 : inRange;
}

// Maps [-1, 1], or [0, 1], to the range of a 16-bit integer. The product is exact in f64.
template <class Integer, class T>
Integer toNormalised(T x) {
  constexpr f64 kScale = Integer(-1) < 0 ? 32767 : 65535;
  return toInteger<Integer>(
      __builtin_elementwise_roundeven(limited<f64>(isNan(x) ? 0 : wide(x), -1, 1) * kScale));
}

inline f16 halfTowardZero(f32 x) {
  const f16 rounded = narrow<f16>(x);
  return fromBits<f16>(bitsOf(rounded) - (absolute(wide(rounded)) > absolute(x) ? 1 : 0));
}

inline f32 roundedByMode(f32 x, Mode mode) {
  const Rounding rounding = roundingOf<f32>(mode);
  return rounding == Rounding::Nearest ? __builtin_elementwise_roundeven(x)
         : rounding == Rounding::Up    ? __builtin_elementwise_ceil(x)
         : rounding == Rounding::Down  ? __builtin_elementwise_floor(x)
                                       : __builtin_elementwise_trunc(x);
}

template <auto kFunction, class T>
[[gnu::always_inline]] inline auto packTwo(T low, T high) {
  return onHalves<kFunction>(Pair<T>{low, high});
}

}  // namespace fp

inline constexpr auto v_cvt_f16_f32 = fp::converted<f16, f32>;
inline constexpr auto v_cvt_f32_f16 = fp::converted<f32, f16>;
inline constexpr auto v_cvt_f32_f64 = fp::converted<f32, f64>;
inline constexpr auto v_cvt_f64_f32 = fp::converted<f64, f32>;
inline constexpr auto v_cvt_f32_bf16 = fp::widened;

inline f16 v_cvt_f16_i16(i16 x) { return fp::narrow<f16>(x); }
inline f16 v_cvt_f16_u16(u16 x) { return fp::narrow<f16>(fp::fromUnsignedHalf(x)); }
inline constexpr auto v_cvt_f32_i32 = fp::converted<f32, i32>;
inline constexpr auto v_cvt_f64_i32 = fp::converted<f64, i32>;
inline constexpr auto v_cvt_f32_u32 = fp::fromUnsigned;
inline constexpr auto v_cvt_f64_u32 = fp::converted<f64, u32>;
inline constexpr auto v_cvt_f32_ubyte0 = fp::fromByte<0>;
inline constexpr auto v_cvt_f32_ubyte1 = fp::fromByte<1>;
inline constexpr auto v_cvt_f32_ubyte2 = fp::fromByte<2>;
inline constexpr auto v_cvt_f32_ubyte3 = fp::fromByte<3>;
inline f32 v_cvt_off_f32_i4(u32 x) { return static_cast<f32>(static_cast<i32>(x << 28) >> 28) / 16; }

inline constexpr auto v_cvt_i16_f16 = fp::toInteger<i16, f16>;
inline constexpr auto v_cvt_u16_f16 = fp::toInteger<u16, f16>;
inline constexpr auto v_cvt_i32_f32 = fp::toInteger<i32, f32>;
inline constexpr auto v_cvt_u32_f32 = fp::toInteger<u32, f32>;
inline constexpr auto v_cvt_i32_f64 = fp::toInteger<i32, f64>;
inline constexpr auto v_cvt_u32_f64 = fp::toInteger<u32, f64>;
inline i32 v_cvt_floor_i32_f32(f32 x) { return v_cvt_i32_f32(__builtin_elementwise_floor(x)); }
inline i32 v_cvt_nearest_i32_f32(f32 x) { return v_cvt_i32_f64(__builtin_elementwise_floor(f64{x} + 0.5)); }
inline constexpr auto v_cvt_flr_i32_f32 = v_cvt_floor_i32_f32;
inline constexpr auto v_cvt_rpi_i32_f32 = v_cvt_nearest_i32_f32;
inline constexpr auto v_cvt_norm_i16_f16 = fp::toNormalised<i16, f16>;
inline constexpr auto v_cvt_norm_u16_f16 = fp::toNormalised<u16, f16>;

inline Pair<f16> v_pack_b32_f16(f16 low, f16 high) { return {low, high}; }
inline constexpr auto v_cvt_pk_f16_f32 = fp::packTwo<v_cvt_f16_f32, f32>;
inline Pair<bf16> v_cvt_pk_bf16_f32(f32 low, f32 high, Clamp clamp, Mode mode) {
  const auto clamped = [=](f32 x) {
    return clamp.value ? fp::fromBits<f32>(clampOutput<f32>(fp::bitsOf(x), mode)) : x;
  };
  return fp::packTwo<fp::nearestBf16>(clamped(low), clamped(high));
}
inline constexpr auto v_cvt_pk_rtz_f16_f32 = fp::packTwo<fp::halfTowardZero, f32>;
inline constexpr auto v_cvt_pkrtz_f16_f32 = v_cvt_pk_rtz_f16_f32;
inline constexpr auto v_cvt_pk_i16_f32 = fp::packTwo<fp::toInteger<i16, f32>, f32>;
inline constexpr auto v_cvt_pk_u16_f32 = fp::packTwo<fp::toInteger<u16, f32>, f32>;
inline constexpr auto v_cvt_pk_norm_i16_f16 = fp::packTwo<fp::toNormalised<i16, f16>, f16>;
inline constexpr auto v_cvt_pk_norm_i16_f32 = fp::packTwo<fp::toNormalised<i16, f32>, f32>;
inline constexpr auto v_cvt_pk_norm_u16_f16 = fp::packTwo<fp::toNormalised<u16, f16>, f16>;
inline constexpr auto v_cvt_pk_norm_u16_f32 = fp::packTwo<fp::toNormalised<u16, f32>, f32>;
inline constexpr auto v_cvt_pknorm_i16_f16 = v_cvt_pk_norm_i16_f16;
inline constexpr auto v_cvt_pknorm_i16_f32 = v_cvt_pk_norm_i16_f32;
inline constexpr auto v_cvt_pknorm_u16_f16 = v_cvt_pk_norm_u16_f16;
inline constexpr auto v_cvt_pknorm_u16_f32 = v_cvt_pk_norm_u16_f32;

inline u32 v_cvt_pk_u8_f32(f32 x, u32 byte, u32 rest, Mode mode) {
  const u32 offset = (byte & 3) * 8;
  return (rest & ~(0xffU << offset)) | u32{fp::toInteger<u8>(fp::roundedByMode(x, mode))} << offset;
}
inline u32 v_cvt_pkaccum_u8_f32(f32 x, u32 byte, Old<u32> rest, Mode mode) {
  return v_cvt_pk_u8_f32(x, byte, rest.value, mode);
}

inline f32 s_cvt_hi_f32_f16(Pair<f16> x) { return x.high; }
inline constexpr auto s_cvt_f16_f32 = v_cvt_f16_f32;
inline constexpr auto s_cvt_f32_f16 = v_cvt_f32_f16;
inline constexpr auto s_cvt_f32_i32 = v_cvt_f32_i32;
inline constexpr auto s_cvt_f32_u32 = v_cvt_f32_u32;
inline constexpr auto s_cvt_i32_f32 = v_cvt_i32_f32;
inline constexpr auto s_cvt_u32_f32 = v_cvt_u32_f32;
inline constexpr auto s_cvt_pk_rtz_f16_f32 = v_cvt_pk_rtz_f16_f32;

}  // namespace gcnkit::isa
