#pragma once

// What the definitions use of clang and NVRTC lacks.

#define __UINT8_TYPE__ unsigned char
#define __UINT16_TYPE__ unsigned short
#define __UINT32_TYPE__ unsigned
#define __UINT64_TYPE__ unsigned long
#define __INT8_TYPE__ signed char
#define __INT16_TYPE__ short
#define __INT32_TYPE__ int
#define __INT64_TYPE__ long

namespace prelude {

// Arithmetic on it is done in float.
struct Half {
  unsigned short bits;

  Half() = default;
  explicit Half(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
  explicit Half(double value) { asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value)); }
  explicit Half(int value) : Half(static_cast<float>(value)) {}

  constexpr operator float() const {
    // Constants are normal numbers.
    if (__builtin_is_constant_evaluated())
      return __builtin_bit_cast(float, (bits & 0x8000U) << 16 | ((bits & 0x7fffU) + (112U << 10)) << 13);
    return widened();
  }
  float widened() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
};

template <class A, class B>
inline constexpr bool kSame = false;
template <class T>
inline constexpr bool kSame<T, T> = true;

template <class T>
int countOnes(T value) {
  return sizeof value == 8 ? __popcll(value) : __popc(value);
}

template <class T>
int leadingZeros(T value, int ifZero) {
  return value == 0 ? ifZero : sizeof value == 8 ? __clzll(value) : __clz(value);
}

template <class T>
int trailingZeros(T value, int ifZero) {
  return value == 0 ? ifZero : (sizeof value == 8 ? __ffsll(value) : __ffs(value)) - 1;
}

template <class T>
bool wraps(long exact, T* result) {
  static_assert(sizeof(T) == 4);
  *result = static_cast<T>(exact);
  return *result != exact;
}

}  // namespace prelude

#define _Float16 prelude::Half
#define __is_same(A, B) prelude::kSame<A, B>
#define __builtin_popcount prelude::countOnes
#define __builtin_popcountg prelude::countOnes
#define __builtin_clzg prelude::leadingZeros
#define __builtin_ctzg prelude::trailingZeros
#define __builtin_bitreverse32 __brev
#define __builtin_bitreverse64 __brevll
#define __builtin_add_overflow(a, b, sum) prelude::wraps(long{a} + (b), sum)
#define __builtin_sub_overflow(a, b, difference) prelude::wraps(long{a} - (b), difference)
#define __builtin_isunordered(a, b) ((a) != (a) || (b) != (b))
#define __builtin_elementwise_fma fma
#define __builtin_elementwise_sqrt sqrt
#define __builtin_elementwise_ceil ceil
#define __builtin_elementwise_floor floor
#define __builtin_elementwise_trunc trunc
#define __builtin_elementwise_roundeven rint
