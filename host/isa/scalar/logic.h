#pragma once

#include "isa/bits.h"

namespace gcnkit::isa {

// Most scalar logic sets SCC if its result is not zero.
template <class T>
Flagged<T> tested(T value) {
  return {value, value != 0};
}

inline u32 s_mov_b32(u32 a) { return a; }
inline u64 s_mov_b64(u64 a) { return a; }
inline i32 s_movk_i32(i16 k) { return k; }
inline u32 s_cselect_b32(u32 a, u32 b, bool scc) { return scc ? a : b; }
inline u64 s_cselect_b64(u64 a, u64 b, bool scc) { return scc ? a : b; }

inline Flagged<u32> s_lshl_b32(u32 a, u32 count) { return tested(shiftLeft(a, count)); }
inline Flagged<u64> s_lshl_b64(u64 a, u32 count) { return tested(shiftLeft(a, count)); }
inline Flagged<u32> s_lshr_b32(u32 a, u32 count) { return tested(shiftRight(a, count)); }
inline Flagged<u64> s_lshr_b64(u64 a, u32 count) { return tested(shiftRight(a, count)); }
inline Flagged<i32> s_ashr_i32(i32 a, u32 count) { return tested(shiftRight(a, count)); }
inline Flagged<i64> s_ashr_i64(i64 a, u32 count) { return tested(shiftRight(a, count)); }

// clang-format off
template <class T> Flagged<T> bitAnd(T a, T b) { return tested<T>(a & b); }
template <class T> Flagged<T> bitOr(T a, T b) { return tested<T>(a | b); }
template <class T> Flagged<T> bitXor(T a, T b) { return tested<T>(a ^ b); }
template <class T> Flagged<T> andNot(T a, T b) { return tested<T>(a & ~b); }
template <class T> Flagged<T> orNot(T a, T b) { return tested<T>(a | ~b); }
// clang-format on

template <class T, auto kOperation>
WithExec<T> saveExec(T a, Exec<T> exec) {
  return {exec.value, kOperation(a, exec.value).value};
}

inline constexpr auto s_and_b32 = bitAnd<u32>;
inline constexpr auto s_and_b64 = bitAnd<u64>;
inline constexpr auto s_and_saveexec_b32 = saveExec<u32, s_and_b32>;
inline constexpr auto s_and_saveexec_b64 = saveExec<u64, s_and_b64>;
inline constexpr auto s_or_b32 = bitOr<u32>;
inline constexpr auto s_or_b64 = bitOr<u64>;
inline constexpr auto s_or_saveexec_b32 = saveExec<u32, s_or_b32>;
inline constexpr auto s_or_saveexec_b64 = saveExec<u64, s_or_b64>;
inline constexpr auto s_xor_b32 = bitXor<u32>;
inline constexpr auto s_xor_b64 = bitXor<u64>;
inline constexpr auto s_xor_saveexec_b32 = saveExec<u32, s_xor_b32>;
inline constexpr auto s_xor_saveexec_b64 = saveExec<u64, s_xor_b64>;
inline constexpr auto s_andn2_b32 = andNot<u32>;
inline constexpr auto s_andn2_b64 = andNot<u64>;
inline constexpr auto s_andn2_saveexec_b32 = saveExec<u32, s_andn2_b32>;
inline constexpr auto s_andn2_saveexec_b64 = saveExec<u64, s_andn2_b64>;
inline constexpr auto s_orn2_b32 = orNot<u32>;
inline constexpr auto s_orn2_b64 = orNot<u64>;
inline constexpr auto s_orn2_saveexec_b32 = saveExec<u32, s_orn2_b32>;
inline constexpr auto s_orn2_saveexec_b64 = saveExec<u64, s_orn2_b64>;

inline constexpr auto s_and_not1_b32 = s_andn2_b32;
inline constexpr auto s_and_not1_b64 = s_andn2_b64;
inline constexpr auto s_and_not1_saveexec_b32 = s_andn2_saveexec_b32;
inline constexpr auto s_and_not1_saveexec_b64 = s_andn2_saveexec_b64;
inline constexpr auto s_or_not1_b32 = s_orn2_b32;
inline constexpr auto s_or_not1_b64 = s_orn2_b64;
inline constexpr auto s_or_not1_saveexec_b32 = s_orn2_saveexec_b32;
inline constexpr auto s_or_not1_saveexec_b64 = s_orn2_saveexec_b64;

}  // namespace gcnkit::isa
