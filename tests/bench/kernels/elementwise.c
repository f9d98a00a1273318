#include "workload.h"

enum { kChainRounds = 128, kGatherSteps = 8 };

// Quotients, then remainders, of 31-bit numerators.
WORKLOAD(magic_division, uint32_t, uint32_t) {
  const uint32_t divisor = p0, magic = p1, shift = p2;
  GLOBAL uint32_t* remainders = out + n;
  FOR_EACH(i, n) {
    const uint32_t quotient = ((uint32_t)((uint64_t)a[i] * magic >> 32) + a[i]) >> shift;
    out[i] = quotient;
    remainders[i] = a[i] - quotient * divisor;
  }
}

WORKLOAD(integer_chain, uint32_t, uint32_t) {
  FOR_EACH_CHAIN(i, n) {
    uint32_t x = a[i];
#pragma unroll
    for (int round = 0; round < kChainRounds; ++round) {
      x *= p0;
      x ^= x >> 15;
    }
    out[i] = x;
  }
}

#define FLOAT_CHAIN(name, Type, step)                                                      \
  WORKLOAD(name, Type, Type) {                                                             \
    const Type factor = b[0], addend = b[1];                                               \
    FOR_EACH_CHAIN(i, n) {                                                                 \
      Type x = a[i];                                                                       \
      _Pragma("unroll") for (int round = 0; round < 2 * kChainRounds; ++round) x = (step); \
      out[i] = x;                                                                          \
    }                                                                                      \
  }

FLOAT_CHAIN(fma_chain, float, __builtin_fmaf(x, factor, addend))
FLOAT_CHAIN(f64_chain, double, __builtin_fma(x, factor, addend))
// Most CPUs have no fused half operation, and would be timed calling a library.
FLOAT_CHAIN(f16_chain, _Float16, round % 2 ? x + addend : x * factor)

// Walks the table b, whose last index is p0. Half of the lanes take a second hop at each step.
WORKLOAD(gathers, uint32_t, uint32_t) {
  FOR_EACH_CHAIN(i, n) {
    uint32_t x = a[i];
#pragma unroll
    for (int step = 0; step < kGatherSteps; ++step) {
      const uint32_t entry = b[x & p0];
      if (entry >> 31) {
        x += b[entry & p0];
      } else {
        x = x * 5 ^ entry;
      }
    }
    out[i] = x;
  }
}

// A histogram whose last bin is p0.
WORKLOAD(atomics, uint32_t, uint32_t) {
  FOR_EACH(i, n) __scoped_atomic_fetch_add(&out[a[i] & p0], 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
