#pragma once

#include "isa/halves.h"

namespace gcnkit::isa {

inline u32 v_mov_b32(u32 a) { return a; }
inline u64 v_mov_b64(u64 a) { return a; }
inline constexpr auto v_accvgpr_read_b32 = v_mov_b32;
inline constexpr auto v_accvgpr_write_b32 = v_mov_b32;
inline constexpr auto v_accvgpr_mov_b32 = v_mov_b32;
// M0 offsets the registers of these four before the move sees them.
inline constexpr auto v_movrels_b32 = v_mov_b32;
inline constexpr auto v_movreld_b32 = v_mov_b32;
inline constexpr auto v_movrelsd_b32 = v_mov_b32;
inline constexpr auto v_movrelsd_2_b32 = v_mov_b32;
// op_sel has already brought the chosen dword of each source to its low element.
inline Pair<u32> v_pk_mov_b32(Pair<u32> a, Pair<u32> b) { return {a.low, b.low}; }
inline u32 v_cndmask_b32(u32 a, u32 b, bool second) { return second ? b : a; }

inline u32 v_not_b32(u32 a) { return ~a; }
inline u32 v_and_b32(u32 a, u32 b) { return a & b; }
inline u32 v_or_b32(u32 a, u32 b) { return a | b; }
inline u32 v_xor_b32(u32 a, u32 b) { return a ^ b; }
inline u32 v_xnor_b32(u32 a, u32 b) { return ~(a ^ b); }
inline u32 v_xor3_b32(u32 a, u32 b, u32 c) { return a ^ b ^ c; }
inline u32 v_or3_b32(u32 a, u32 b, u32 c) { return a | b | c; }
inline u32 v_and_or_b32(u32 a, u32 b, u32 c) { return (a & b) | c; }
inline u32 v_bfi_b32(u32 mask, u32 ones, u32 zeros) { return (mask & ones) | (~mask & zeros); }

// Each result is bit 4a + 2b + c of the table.
inline u32 v_bitop3_b32(u32 a, u32 b, u32 c, Selector table) {
  const auto byC = [&](u32 row) {
    return v_bfi_b32(c, -(table.value >> (row + 1) & 1), -(table.value >> row & 1));
  };
  return v_bfi_b32(a, v_bfi_b32(b, byC(6), byC(4)), v_bfi_b32(b, byC(2), byC(0)));
}
inline u16 v_bitop3_b16(u16 a, u16 b, u16 c, Selector table) { return v_bitop3_b32(a, b, c, table); }

inline u32 v_lshlrev_b32(u32 count, u32 a) { return shiftLeft(a, count); }
inline u32 v_lshrrev_b32(u32 count, u32 a) { return shiftRight(a, count); }
inline i32 v_ashrrev_i32(u32 count, i32 a) { return shiftRight(a, count); }
inline u64 v_lshlrev_b64(u32 count, u64 a) { return shiftLeftInHalves(a, count); }
inline u64 v_lshrrev_b64(u32 count, u64 a) { return shiftRight(a, count); }
inline i64 v_ashrrev_i64(u32 count, i64 a) { return shiftRight(a, count); }
inline u32 v_lshl_or_b32(u32 a, u32 count, u32 c) { return shiftLeft(a, count) | c; }
inline u32 v_bfe_u32(u32 a, u32 offset, u32 width) {
  return shiftRight(a, offset) & fieldMask<u32>(width, 0);
}
inline i32 v_bfe_i32(i32 a, u32 offset, u32 width) {
  return lowBits(shiftRight(a, offset), wrapped<u32>(width));
}
inline constexpr auto v_bfm_b32 = fieldMask<u32>;
inline u32 v_bfrev_b32(u32 a) { return __builtin_bitreverse32(a); }
inline u32 v_prng_b32(u32 a) { return a << 1 ^ (a >> 31 != 0 ? 197 : 0); }

inline u32 v_bcnt_u32_b32(u32 a, u32 b) { return __builtin_popcount(a) + b; }
inline u32 v_mbcnt_lo_u32_b32(u32 mask, u32 b, Lane lane) {
  return v_bcnt_u32_b32(lane.value < 32 ? v_bfe_u32(mask, 0, lane.value) : mask, b);
}
inline u32 v_mbcnt_hi_u32_b32(u32 mask, u32 b, Lane lane) {
  return v_bcnt_u32_b32(lane.value < 32 ? 0 : v_bfe_u32(mask, 0, lane.value), b);
}
inline constexpr auto v_ffbl_b32 = firstOneFromBottom<u32>;
inline constexpr auto v_ffbh_u32 = firstOneFromTop<u32>;
inline constexpr auto v_ffbh_i32 = firstUnlikeSign<i32>;
inline constexpr auto v_ctz_i32_b32 = v_ffbl_b32;
inline constexpr auto v_clz_i32_u32 = v_ffbh_u32;
inline constexpr auto v_cls_i32 = v_ffbh_i32;

}  // namespace gcnkit::isa
