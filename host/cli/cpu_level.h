#pragma once

namespace gcnkit::cli {

// Levels are those of x86-64's ABI: 3 has AVX2 and 4 has AVX-512. Anything less, or any other CPU, is 1.

// The level that the emulator in lib/gcnkit was built for.
extern const unsigned kBuiltCpuLevel;

inline unsigned hostCpuLevel() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4")) return 4;
  if (__builtin_cpu_supports("x86-64-v3")) return 3;
#endif
  return 1;
}

}  // namespace gcnkit::cli
