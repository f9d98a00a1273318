#pragma once

#include "emu/compiled/embedded/apply.h"

// What the native engine's code is written in. kWaveSize and the offsets in Wave are defined before this.
namespace gcnkit::compiled {

struct Wave;
struct Step;
using Handler = void (*)(Wave*, const Step*);
struct Step {
  Handler run;
};

// These are set when the library is loaded.
extern "C" {
[[gnu::visibility("protected")]] const Step* steps;
[[gnu::visibility("protected")]] void (*setControlWord)(u32);
[[gnu::visibility("protected")]] bool (*takePause)(Wave*);
}

// One thread has all the lanes.
using Index = u64;
inline constexpr Index kOwnLanes = kWaveSize;

inline u32* fileOf(Wave* wave) {
  return static_cast<u32*>(__builtin_assume_aligned(reinterpret_cast<char*>(wave) + kFileOffset, 64));
}

template <class T>
inline T& fieldOf(Wave* wave, unsigned offset) {
  return *reinterpret_cast<T*>(reinterpret_cast<char*>(wave) + offset);
}

// At the start of a block that stores to LDS. If so, the wave gets back what it paid, and comes here again.
inline bool pauses(Wave* wave, i64 paid) {
  if (!fieldOf<bool>(wave, kReadLdsOffset) || !takePause(wave)) return false;
  fieldOf<i64>(wave, kFuelOffset) += paid;
  fieldOf<u8>(wave, kStateOffset) = kYielded;
  return true;
}

// Hides a value from the compiler, which would otherwise fold floats as if the CPU's mode were the default
// and every NaN quiet. Rows are read through a hidden pointer too, or blends become slow masked stores.
template <class T>
inline T hidden(T value) {
  asm volatile("" : "+r"(value));
  return value;
}

inline Applied<1> product(Applied<1> result) { return result; }

inline u32 laneOf(u64 i) { return i; }

inline bool has(Mask mask, u32 i) { return ((i < 32 ? mask.low : mask.high) & 1U << i % 32) != 0; }

struct Flags {
  using Tests = i32 __attribute__((ext_vector_type(32)));
  using Bits = bool __attribute__((ext_vector_type(32)));

  alignas(64) i32 lanes[kWaveSize];

  void set(u64 i, bool flag) { lanes[i] = flag ? -1 : 0; }
  u32 half(unsigned which) const {
    Tests tests;
    __builtin_memcpy(&tests, lanes + 32 * which, sizeof tests);
    return bitCast<u32>(__builtin_convertvector(tests < 0, Bits));
  }
};

}  // namespace gcnkit::compiled
