#pragma once

#include "isa/types.h"

// Bit helpers that scalar and vector definitions share.
namespace gcnkit::isa {

template <class T>
inline constexpr u32 kBitsOf = sizeof(T) * 8;

// Shift counts and bit positions use only as many bits as the operand's width needs.
template <class T>
constexpr u32 wrapped(u32 position) {
  return position & (kBitsOf<T> - 1);
}

template <class T>
constexpr T shiftLeft(T value, u32 count) {
  return static_cast<T>(value << wrapped<T>(count));
}

template <class T>
constexpr T shiftRight(T value, u32 count) {
  return static_cast<T>(value >> wrapped<T>(count));
}

constexpr u32 multiplyHigh(u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); }
constexpr i32 multiplyHigh(i32 a, i32 b) { return static_cast<i32>(i64{a} * b >> 32); }

constexpr Flagged<u32> addWithCarry(u32 a, u32 b, bool carry) {
  const u32 sum = a + b + carry;
  return {sum, carry ? sum <= a : sum < a};
}

constexpr Flagged<u32> subtractWithBorrow(u32 a, u32 b, bool borrow) {
  return {a - b - borrow, borrow ? a <= b : a < b};
}

template <class T>
constexpr T minimum(T a, T b) {
  return a < b ? a : b;
}

template <class T>
constexpr T maximum(T a, T b) {
  return a < b ? b : a;
}

// clang-format off
template <class T> constexpr bool equal(T a, T b) { return a == b; }
template <class T> constexpr bool notEqual(T a, T b) { return a != b; }
template <class T> constexpr bool less(T a, T b) { return a < b; }
template <class T> constexpr bool lessOrEqual(T a, T b) { return a <= b; }
template <class T> constexpr bool greater(T a, T b) { return a > b; }
template <class T> constexpr bool greaterOrEqual(T a, T b) { return a >= b; }
template <class T> constexpr bool never(T, T) { return false; }
template <class T> constexpr bool always(T, T) { return true; }
// clang-format on

}  // namespace gcnkit::isa
