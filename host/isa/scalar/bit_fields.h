#pragma once

#include "isa/bits.h"

namespace gcnkit::isa {

inline Flagged<u32> s_lshl_b32(u32 a, u32 count) { return tested(shiftLeft(a, count)); }
inline Flagged<u64> s_lshl_b64(u64 a, u32 count) { return tested(shiftLeft(a, count)); }
inline Flagged<u32> s_lshr_b32(u32 a, u32 count) { return tested(shiftRight(a, count)); }
inline Flagged<u64> s_lshr_b64(u64 a, u32 count) { return tested(shiftRight(a, count)); }
inline Flagged<i32> s_ashr_i32(i32 a, u32 count) { return tested(shiftRight(a, count)); }
inline Flagged<i64> s_ashr_i64(i64 a, u32 count) { return tested(shiftRight(a, count)); }

// The offset is in the low bits of `field`, and the width in bits 16 to 22. Unlike the vector unit's, the
// width does not wrap.
template <class T>
Flagged<T> extractBits(T a, u32 field) {
  return tested(lowBits(shiftRight(a, field), minimum(field >> 16 & 0x7f, kBitsOf<T>)));
}

inline constexpr auto s_bfe_u32 = extractBits<u32>;
inline constexpr auto s_bfe_i32 = extractBits<i32>;
inline constexpr auto s_bfe_u64 = extractBits<u64>;
inline constexpr auto s_bfe_i64 = extractBits<i64>;
inline constexpr auto s_bfm_b32 = fieldMask<u32>;
inline constexpr auto s_bfm_b64 = fieldMask<u64>;

inline i32 s_sext_i32_i8(i8 a) { return a; }
inline i32 s_sext_i32_i16(i16 a) { return a; }
inline u32 s_pack_ll_b32_b16(u32 a, u32 b) { return (a & 0xffff) | b << 16; }
inline u32 s_pack_lh_b32_b16(u32 a, u32 b) { return s_pack_ll_b32_b16(a, b >> 16); }
inline u32 s_pack_hl_b32_b16(u32 a, u32 b) { return s_pack_ll_b32_b16(a >> 16, b); }
inline u32 s_pack_hh_b32_b16(u32 a, u32 b) { return s_pack_ll_b32_b16(a >> 16, b >> 16); }

inline u32 s_brev_b32(u32 a) { return __builtin_bitreverse32(a); }
inline u64 s_brev_b64(u64 a) { return __builtin_bitreverse64(a); }
inline u32 s_bitset0_b32(u32 bit, Old<u32> old) { return old.value & ~shiftLeft<u32>(1, bit); }
inline u64 s_bitset0_b64(u32 bit, Old<u64> old) { return old.value & ~shiftLeft<u64>(1, bit); }
inline u32 s_bitset1_b32(u32 bit, Old<u32> old) { return old.value | shiftLeft<u32>(1, bit); }
inline u64 s_bitset1_b64(u32 bit, Old<u64> old) { return old.value | shiftLeft<u64>(1, bit); }
inline bool s_bitcmp0_b32(u32 a, u32 bit) { return (shiftRight(a, bit) & 1) == 0; }
inline bool s_bitcmp0_b64(u64 a, u32 bit) { return (shiftRight(a, bit) & 1) == 0; }
inline bool s_bitcmp1_b32(u32 a, u32 bit) { return !s_bitcmp0_b32(a, bit); }
inline bool s_bitcmp1_b64(u64 a, u32 bit) { return !s_bitcmp0_b64(a, bit); }

inline Flagged<i32> s_bcnt0_i32_b32(u32 a) { return tested(__builtin_popcountg(~a)); }
inline Flagged<i32> s_bcnt0_i32_b64(u64 a) { return tested(__builtin_popcountg(~a)); }
inline Flagged<i32> s_bcnt1_i32_b32(u32 a) { return tested(__builtin_popcountg(a)); }
inline Flagged<i32> s_bcnt1_i32_b64(u64 a) { return tested(__builtin_popcountg(a)); }
inline i32 s_ff0_i32_b32(u32 a) { return firstOneFromBottom(~a); }
inline i32 s_ff0_i32_b64(u64 a) { return firstOneFromBottom(~a); }
inline constexpr auto s_ff1_i32_b32 = firstOneFromBottom<u32>;
inline constexpr auto s_ff1_i32_b64 = firstOneFromBottom<u64>;
inline constexpr auto s_flbit_i32_b32 = firstOneFromTop<u32>;
inline constexpr auto s_flbit_i32_b64 = firstOneFromTop<u64>;
inline constexpr auto s_flbit_i32 = firstUnlikeSign<i32>;
inline constexpr auto s_flbit_i32_i64 = firstUnlikeSign<i64>;

// Each group of four bits that is not zero puts `mark` in its place, which is `stride` bits after the last.
template <class T>
Flagged<T> markQuads(T a, T mark, u32 stride) {
  T result = 0;
  for (u32 quad = 0; quad < kBitsOf<T> / 4; ++quad) {
    if ((a >> 4 * quad & 0xf) != 0) result |= mark << quad * stride;
  }
  return tested(result);
}

inline Flagged<u32> s_wqm_b32(u32 a) { return markQuads<u32>(a, 0xf, 4); }
inline Flagged<u64> s_wqm_b64(u64 a) { return markQuads<u64>(a, 0xf, 4); }
inline Flagged<u32> s_quadmask_b32(u32 a) { return markQuads<u32>(a, 1, 1); }
inline Flagged<u64> s_quadmask_b64(u64 a) { return markQuads<u64>(a, 1, 1); }

inline u64 s_bitreplicate_b64_b32(u32 a) {
  u64 result = 0;
  for (u32 bit = 0; bit < 32; ++bit) result |= u64{a >> bit & 1} * 3 << 2 * bit;
  return result;
}

inline constexpr auto s_ctz_i32_b32 = s_ff1_i32_b32;
inline constexpr auto s_ctz_i32_b64 = s_ff1_i32_b64;
inline constexpr auto s_clz_i32_u32 = s_flbit_i32_b32;
inline constexpr auto s_clz_i32_u64 = s_flbit_i32_b64;
inline constexpr auto s_cls_i32 = s_flbit_i32;
inline constexpr auto s_cls_i32_i64 = s_flbit_i32_i64;

}  // namespace gcnkit::isa
