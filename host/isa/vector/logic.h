#pragma once

#include "isa/bits.h"

namespace gcnkit::isa {

inline u32 v_mov_b32(u32 a) { return a; }
inline u64 v_mov_b64(u64 a) { return a; }
inline constexpr auto v_accvgpr_read_b32 = v_mov_b32;
inline constexpr auto v_accvgpr_write_b32 = v_mov_b32;
inline constexpr auto v_accvgpr_mov_b32 = v_mov_b32;
inline u32 v_cndmask_b32(u32 a, u32 b, bool second) { return second ? b : a; }

inline u32 v_not_b32(u32 a) { return ~a; }
inline u32 v_and_b32(u32 a, u32 b) { return a & b; }
inline u32 v_or_b32(u32 a, u32 b) { return a | b; }
inline u32 v_xor_b32(u32 a, u32 b) { return a ^ b; }
inline u32 v_or3_b32(u32 a, u32 b, u32 c) { return a | b | c; }
inline u32 v_and_or_b32(u32 a, u32 b, u32 c) { return (a & b) | c; }

inline u32 v_lshlrev_b32(u32 count, u32 a) { return shiftLeft(a, count); }
inline u32 v_lshrrev_b32(u32 count, u32 a) { return shiftRight(a, count); }
inline i32 v_ashrrev_i32(u32 count, i32 a) { return shiftRight(a, count); }
inline u64 v_lshlrev_b64(u32 count, u64 a) { return shiftLeft(a, count); }
inline u64 v_lshrrev_b64(u32 count, u64 a) { return shiftRight(a, count); }
inline i64 v_ashrrev_i64(u32 count, i64 a) { return shiftRight(a, count); }
inline u32 v_lshl_or_b32(u32 a, u32 count, u32 c) { return shiftLeft(a, count) | c; }
inline u32 v_bfe_u32(u32 a, u32 offset, u32 width) {
  return shiftRight(a, offset) & (shiftLeft(1U, width) - 1);
}

}  // namespace gcnkit::isa
