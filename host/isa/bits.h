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

// The carry out of the top bit, by logic alone: vector units have no cheap unsigned compare.
constexpr Flagged<u32> addWithCarry(u32 a, u32 b, bool carry) {
  const u32 sum = a + b + carry;
  return {sum, static_cast<i32>((a & b) | ((a | b) & ~sum)) < 0};
}

constexpr Flagged<u32> subtractWithBorrow(u32 a, u32 b, bool borrow) {
  const Flagged<u32> sum = addWithCarry(a, ~b, !borrow);
  return {sum.value, !sum.flag};
}

template <class T>
constexpr T minimum(T a, T b) {
  return a < b ? a : b;
}

template <class T>
constexpr T maximum(T a, T b) {
  return a < b ? b : a;
}

template <class T>
constexpr T minimum3(T a, T b, T c) {
  return minimum(minimum(a, b), c);
}

template <class T>
constexpr T maximum3(T a, T b, T c) {
  return maximum(maximum(a, b), c);
}

template <class T>
constexpr T median3(T a, T b, T c) {
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

template <class T>
inline constexpr bool kIsSigned = T(-1) < T(0);
template <class T>
inline constexpr T kLargest = static_cast<T>(~u64{0} >> (64 - kBitsOf<T> + kIsSigned<T>));
template <class T>
inline constexpr T kSmallest = static_cast<T>(~kLargest<T>);

// The nearest value of type T. Wide holds every value of T.
template <class T, class Wide>
constexpr T saturate(Wide exact) {
  return static_cast<T>(minimum<Wide>(maximum<Wide>(exact, kSmallest<T>), kLargest<T>));
}

// An integer result wraps, unless the instruction has `clamp`.
template <class T, class Wide>
constexpr T wrapOrSaturate(Wide exact, Clamp clamp) {
  return clamp.value ? saturate<T>(exact) : static_cast<T>(exact);
}

constexpr u32 addOrSaturate(u32 a, u32 b, Clamp clamp) { return a + (clamp.value ? minimum(b, ~a) : b); }

constexpr i32 addOrSaturate(i32 a, i32 b, Clamp clamp) { return wrapOrSaturate<i32>(i64{a} + b, clamp); }

// The low `width` bits, from none to all of them, extended as T is.
template <class T>
constexpr T lowBits(T value, u32 width) {
  const u32 rest = kBitsOf<T> - width;
  return width == 0 ? 0 : shiftRight(shiftLeft(value, rest), rest);
}

template <class T>
constexpr T fieldMask(u32 width, u32 offset) {
  return shiftLeft<T>(shiftLeft<T>(1, width) - 1, offset);
}

// Each search gives -1 if it finds nothing.
template <class T>
constexpr i32 firstOneFromBottom(T value) {
  return __builtin_ctzg(value, -1);
}

template <class T>
constexpr i32 firstOneFromTop(T value) {
  return __builtin_clzg(value, -1);
}

template <class T>
constexpr i32 firstUnlikeSign(T value) {
  const auto flipped = static_cast<u64>(value < 0 ? ~value : value);
  return sizeof(T) == sizeof(u32) ? firstOneFromTop<u32>(flipped) : firstOneFromTop(flipped);
}

// Most scalar instructions set SCC if their result is not zero.
template <class T>
constexpr Flagged<T> tested(T value) {
  return {value, value != 0};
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
