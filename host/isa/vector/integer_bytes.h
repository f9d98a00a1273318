#pragma once

#include "isa/bits.h"

// Instructions on the bytes and other small elements of a dword: shuffles, distances and dot products.
namespace gcnkit::isa {

// One of the kWidth-bit elements of a dword, extended as T is.
template <u32 kWidth, class T>
T elementOf(T packed, u32 index) {
  return lowBits<T>(packed >> index * kWidth, kWidth);
}

inline u32 v_alignbit_b32(u32 high, u32 low, u16 count) {
  return shiftRight(low, count) | shiftLeft(high << 1, ~u32{count});
}
inline u32 v_alignbyte_b32(u32 high, u32 low, u16 count) { return v_alignbit_b32(high, low, count * 8); }

inline constexpr u32 kEachByte = 0x01010101;

// Ones in each byte that is at least `least`, which is at most 128.
inline u32 bytesAtLeast(u32 bytes, u32 least) {
  const u32 signs = (((bytes & 0x7f * kEachByte) + (0x80 - least) * kEachByte) | bytes) >> 7 & kEachByte;
  return (signs << 8) - signs;
}

// Selectors 0 to 7 pick a byte, 8 to 11 the sign of a half, 12 zeros, and the rest ones.
inline u32 v_perm_b32(u32 high, u32 low, u32 selectors) {
  const u32 special = bytesAtLeast(selectors, 8);
  const u32 indices = (selectors & ~special) | ((selectors << 1 | kEachByte) & special);
  u32 picked = 0;
  for (u32 shift = 0; shift < 32; shift += 8) {
    const u32 index = indices >> shift;
    picked |= (shiftRight((index & 4) != 0 ? high : low, index * 8) & 0xff) << shift;
  }
  const u32 signs = bytesAtLeast(picked, 0x80) & special & ~bytesAtLeast(selectors, 12);
  return (picked & ~special) | signs | bytesAtLeast(selectors, 13);
}

inline u32 v_lerp_u8(u32 a, u32 b, u32 roundUp) {
  u32 result = 0;
  for (u32 i = 0; i < 4; ++i) {
    result |= (elementOf<8>(a, i) + elementOf<8>(b, i) + (roundUp >> 8 * i & 1)) >> 1 << 8 * i;
  }
  return result;
}

template <class Byte>
u16 saturatedBytes(i32 low, i32 high) {
  return static_cast<u8>(saturate<Byte>(low)) | static_cast<u8>(saturate<Byte>(high)) << 8;
}

inline u16 v_sat_pk_u8_i16(i32 a) { return saturatedBytes<u8>(elementOf<16>(a, 0), elementOf<16>(a, 1)); }
inline u16 v_ashr_pk_i8_i32(i32 a, i32 b, u32 count) {
  return saturatedBytes<i8>(shiftRight(a, count), shiftRight(b, count));
}
inline u16 v_ashr_pk_u8_i32(i32 a, i32 b, u32 count) {
  return saturatedBytes<u8>(shiftRight(a, count), shiftRight(b, count));
}

enum class ZeroReference { Counts, IsSkipped };

template <u32 kWidth, ZeroReference kZero = ZeroReference::Counts>
u32 sumOfDistances(u32 a, u32 reference) {
  u32 sum = 0;
  for (u32 i = 0; i < 32 / kWidth; ++i) {
    const u32 x = elementOf<kWidth>(a, i);
    const u32 y = elementOf<kWidth>(reference, i);
    sum += kZero == ZeroReference::IsSkipped && y == 0 ? 0 : maximum(x, y) - minimum(x, y);
  }
  return sum;
}

template <u32 kWidth, ZeroReference kZero = ZeroReference::Counts>
u32 addDistances(u32 a, u32 reference, u32 c, Clamp clamp) {
  return addOrSaturate(sumOfDistances<kWidth, kZero>(a, reference), c, clamp);
}

inline constexpr auto v_sad_u8 = addDistances<8>;
inline constexpr auto v_sad_u16 = addDistances<16>;
inline constexpr auto v_sad_u32 = addDistances<32>;
inline constexpr auto v_msad_u8 = addDistances<8, ZeroReference::IsSkipped>;
inline u32 v_sad_hi_u8(u32 a, u32 b, u32 c, Clamp clamp) {
  return addOrSaturate(sumOfDistances<8>(a, b) << 16, c, clamp);
}

// The reference is compared with four windows of `a`, each a byte further on.
template <ZeroReference kZero>
u64 addWindowDistances(u64 a, u32 reference, u64 c, Clamp clamp) {
  u64 result = 0;
  for (u32 i = 0; i < 4; ++i) {
    const u32 sum = sumOfDistances<8, kZero>(a >> 8 * i, reference) + static_cast<u16>(c >> 16 * i);
    result |= u64{wrapOrSaturate<u16>(sum, clamp)} << 16 * i;
  }
  return result;
}

inline constexpr auto v_qsad_pk_u16_u8 = addWindowDistances<ZeroReference::Counts>;
inline constexpr auto v_mqsad_pk_u16_u8 = addWindowDistances<ZeroReference::IsSkipped>;
inline Words<4> v_mqsad_u32_u8(u64 a, u32 reference, Words<4> c, Clamp clamp) {
  for (u32 i = 0; i < 4; ++i) c.at[i] = v_msad_u8(a >> 8 * i, reference, c.at[i], clamp);
  return c;
}

// Products of elements this narrow add up without overflow.
template <u32 kWidth, class T>
T addProducts(T a, T b, T c, Clamp clamp) {
  T sum = 0;
  for (u32 i = 0; i < 32 / kWidth; ++i) sum += elementOf<kWidth>(a, i) * elementOf<kWidth>(b, i);
  return addOrSaturate(sum, c, clamp);
}

// Bits 0 and 1 of `isSigned`, which is written as neg_lo, say how to read the elements of `a` and `b`.
template <u32 kWidth>
i32 addMixedProducts(i32 a, i32 b, i32 c, Selector isSigned, Clamp clamp) {
  constexpr i32 kUnsigned = (1 << kWidth) - 1;
  const i32 keepOfA = (isSigned.value & 1) != 0 ? -1 : kUnsigned;
  const i32 keepOfB = (isSigned.value & 2) != 0 ? -1 : kUnsigned;
  i32 sum = 0;
#pragma clang loop unroll(full)
  for (u32 i = 0; i < 32 / kWidth; ++i) {
    sum += (elementOf<kWidth>(a, i) & keepOfA) * (elementOf<kWidth>(b, i) & keepOfB);
  }
  return addOrSaturate(sum, c, clamp);
}

inline constexpr auto v_dot4_u32_u8 = addProducts<8, u32>;
inline constexpr auto v_dot4_i32_i8 = addProducts<8, i32>;
inline constexpr auto v_dot8_u32_u4 = addProducts<4, u32>;
inline constexpr auto v_dot8_i32_i4 = addProducts<4, i32>;
inline constexpr auto v_dot4_i32_iu8 = addMixedProducts<8>;
inline constexpr auto v_dot8_i32_iu4 = addMixedProducts<4>;
inline u32 v_dot2_u32_u16(Pair<u16> a, Pair<u16> b, u32 c, Clamp clamp) {
  return wrapOrSaturate<u32>(u64{a.low} * b.low + u64{a.high} * b.high + c, clamp);
}
inline i32 v_dot2_i32_i16(Pair<i16> a, Pair<i16> b, i32 c, Clamp clamp) {
  return wrapOrSaturate<i32>(i64{a.low} * b.low + i64{a.high} * b.high + c, clamp);
}
inline i32 v_dot2c_i32_i16(Pair<i16> a, Pair<i16> b, Old<i32> c, Clamp clamp) {
  return v_dot2_i32_i16(a, b, c.value, clamp);
}
inline i32 v_dot4c_i32_i8(i32 a, i32 b, Old<i32> c, Clamp clamp) {
  return v_dot4_i32_i8(a, b, c.value, clamp);
}
inline i32 v_dot8c_i32_i4(i32 a, i32 b, Old<i32> c, Clamp clamp) {
  return v_dot8_i32_i4(a, b, c.value, clamp);
}

}  // namespace gcnkit::isa
