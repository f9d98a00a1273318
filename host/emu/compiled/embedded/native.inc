#pragma once

#include "emu/compiled/embedded/apply.h"

// What the native engine's code is written in. kWaveSize and the offsets in Wave are defined before this.
#define EXPORTED [[gnu::visibility("protected")]]

namespace gcnkit::compiled {

struct Wave;
struct Step {
  void (*run)(Wave*, const Step*);
};
using Calls = const Step* const* const*;

// Runs the interpreter's steps, up to a null.
[[gnu::noinline]] inline void run(Wave* wave, const Step* const* steps) {
  for (; *steps != nullptr; ++steps) (*steps)->run(wave, *steps);
}

// It is set when the library is loaded.
extern "C" {
EXPORTED void (*setControlWord)(u32);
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

inline Wave*& nextOf(Wave* wave) { return fieldOf<Wave*>(wave, kNextOffset); }

// The waves that follow one, with itself.
struct Gang {
  struct End {};
  Wave* wave;

  Gang begin() const { return *this; }
  End end() const { return {}; }
  bool operator!=(End) const { return wave != nullptr; }
  void operator++() { wave = nextOf(wave); }
  Wave* operator*() const { return wave; }
};

// A step serves the whole gang, unless the wave is taken out of it.
[[gnu::noinline]] inline void runAlone(Wave* wave, const Step* const* steps) {
  Wave* const rest = nextOf(wave);
  nextOf(wave) = nullptr;
  (*steps)->run(wave, *steps);
  nextOf(wave) = rest;
}

// Hides a value from the compiler, which would otherwise fold floats as if the CPU's mode were the default
// and every NaN quiet. The pointer is read again after each call, so no arithmetic moves past a change of
// mode.
template <class T>
inline T hidden(T value) {
  asm("" : "+r"(value) : "r"(setControlWord));
  return value;
}

// Rows are read through this, or blends become slow masked stores.
inline const u32* hiddenRows(const u32* file) {
  return static_cast<const u32*>(__builtin_assume_aligned(hidden(file), 64));
}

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
