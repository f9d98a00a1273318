#pragma once

#include "isa/bits.h"

namespace gcnkit::isa {

inline u32 s_mov_b32(u32 a) { return a; }
inline u64 s_mov_b64(u64 a) { return a; }
inline i32 s_movk_i32(i16 k) { return k; }
inline u32 s_cmov_b32(u32 a, Old<u32> old, bool scc) { return scc ? a : old.value; }
inline u64 s_cmov_b64(u64 a, Old<u64> old, bool scc) { return scc ? a : old.value; }
inline i32 s_cmovk_i32(i16 k, Old<i32> old, bool scc) { return scc ? k : old.value; }
inline u32 s_cselect_b32(u32 a, u32 b, bool scc) { return scc ? a : b; }
inline u64 s_cselect_b64(u64 a, u64 b, bool scc) { return scc ? a : b; }
inline Flagged<u32> s_not_b32(u32 a) { return tested(~a); }
inline Flagged<u64> s_not_b64(u64 a) { return tested(~a); }

// clang-format off
template <class T> Flagged<T> bitAnd(T a, T b) { return tested<T>(a & b); }
template <class T> Flagged<T> bitOr(T a, T b) { return tested<T>(a | b); }
template <class T> Flagged<T> bitXor(T a, T b) { return tested<T>(a ^ b); }
template <class T> Flagged<T> bitNand(T a, T b) { return tested<T>(~(a & b)); }
template <class T> Flagged<T> bitNor(T a, T b) { return tested<T>(~(a | b)); }
template <class T> Flagged<T> bitXnor(T a, T b) { return tested<T>(~(a ^ b)); }
template <class T> Flagged<T> andNot(T a, T b) { return tested<T>(a & ~b); }
template <class T> Flagged<T> orNot(T a, T b) { return tested<T>(a | ~b); }
template <class T> Flagged<T> notAnd(T a, T b) { return tested<T>(~a & b); }
template <class T> Flagged<T> notOr(T a, T b) { return tested<T>(~a | b); }
// clang-format on

template <class T, Flagged<T> kOperation(T, T)>
WithExec<T> saveExec(T a, Exec<T> exec) {
  return {exec.value, kOperation(a, exec.value).value};
}

template <class T, Flagged<T> kOperation(T, T)>
WithExec<T> writeExec(T a, Exec<T> exec) {
  const T result = kOperation(a, exec.value).value;
  return {result, result};
}

inline constexpr auto s_and_b32 = bitAnd<u32>;
inline constexpr auto s_and_b64 = bitAnd<u64>;
inline constexpr auto s_or_b32 = bitOr<u32>;
inline constexpr auto s_or_b64 = bitOr<u64>;
inline constexpr auto s_xor_b32 = bitXor<u32>;
inline constexpr auto s_xor_b64 = bitXor<u64>;
inline constexpr auto s_nand_b32 = bitNand<u32>;
inline constexpr auto s_nand_b64 = bitNand<u64>;
inline constexpr auto s_nor_b32 = bitNor<u32>;
inline constexpr auto s_nor_b64 = bitNor<u64>;
inline constexpr auto s_xnor_b32 = bitXnor<u32>;
inline constexpr auto s_xnor_b64 = bitXnor<u64>;
inline constexpr auto s_andn2_b32 = andNot<u32>;
inline constexpr auto s_andn2_b64 = andNot<u64>;
inline constexpr auto s_orn2_b32 = orNot<u32>;
inline constexpr auto s_orn2_b64 = orNot<u64>;

inline constexpr auto s_and_saveexec_b32 = saveExec<u32, bitAnd>;
inline constexpr auto s_and_saveexec_b64 = saveExec<u64, bitAnd>;
inline constexpr auto s_or_saveexec_b32 = saveExec<u32, bitOr>;
inline constexpr auto s_or_saveexec_b64 = saveExec<u64, bitOr>;
inline constexpr auto s_xor_saveexec_b32 = saveExec<u32, bitXor>;
inline constexpr auto s_xor_saveexec_b64 = saveExec<u64, bitXor>;
inline constexpr auto s_nand_saveexec_b32 = saveExec<u32, bitNand>;
inline constexpr auto s_nand_saveexec_b64 = saveExec<u64, bitNand>;
inline constexpr auto s_nor_saveexec_b32 = saveExec<u32, bitNor>;
inline constexpr auto s_nor_saveexec_b64 = saveExec<u64, bitNor>;
inline constexpr auto s_xnor_saveexec_b32 = saveExec<u32, bitXnor>;
inline constexpr auto s_xnor_saveexec_b64 = saveExec<u64, bitXnor>;
inline constexpr auto s_andn2_saveexec_b32 = saveExec<u32, andNot>;
inline constexpr auto s_andn2_saveexec_b64 = saveExec<u64, andNot>;
inline constexpr auto s_orn2_saveexec_b32 = saveExec<u32, orNot>;
inline constexpr auto s_orn2_saveexec_b64 = saveExec<u64, orNot>;
inline constexpr auto s_andn1_saveexec_b32 = saveExec<u32, notAnd>;
inline constexpr auto s_andn1_saveexec_b64 = saveExec<u64, notAnd>;
inline constexpr auto s_orn1_saveexec_b32 = saveExec<u32, notOr>;
inline constexpr auto s_orn1_saveexec_b64 = saveExec<u64, notOr>;
inline constexpr auto s_andn1_wrexec_b32 = writeExec<u32, notAnd>;
inline constexpr auto s_andn1_wrexec_b64 = writeExec<u64, notAnd>;
inline constexpr auto s_andn2_wrexec_b32 = writeExec<u32, andNot>;
inline constexpr auto s_andn2_wrexec_b64 = writeExec<u64, andNot>;

inline constexpr auto s_and_not1_b32 = s_andn2_b32;
inline constexpr auto s_and_not1_b64 = s_andn2_b64;
inline constexpr auto s_and_not1_saveexec_b32 = s_andn2_saveexec_b32;
inline constexpr auto s_and_not1_saveexec_b64 = s_andn2_saveexec_b64;
inline constexpr auto s_and_not1_wrexec_b32 = s_andn2_wrexec_b32;
inline constexpr auto s_and_not1_wrexec_b64 = s_andn2_wrexec_b64;
inline constexpr auto s_or_not1_b32 = s_orn2_b32;
inline constexpr auto s_or_not1_b64 = s_orn2_b64;
inline constexpr auto s_or_not1_saveexec_b32 = s_orn2_saveexec_b32;
inline constexpr auto s_or_not1_saveexec_b64 = s_orn2_saveexec_b64;
inline constexpr auto s_and_not0_saveexec_b32 = s_andn1_saveexec_b32;
inline constexpr auto s_and_not0_saveexec_b64 = s_andn1_saveexec_b64;
inline constexpr auto s_and_not0_wrexec_b32 = s_andn1_wrexec_b32;
inline constexpr auto s_and_not0_wrexec_b64 = s_andn1_wrexec_b64;
inline constexpr auto s_or_not0_saveexec_b32 = s_orn1_saveexec_b32;
inline constexpr auto s_or_not0_saveexec_b64 = s_orn1_saveexec_b64;

}  // namespace gcnkit::isa
