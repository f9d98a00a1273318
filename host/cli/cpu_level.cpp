// This is compiled for the emulator's CPU, so it must hold no code.
#include "cli/cpu_level.h"

#if defined(__AVX512VL__)
const unsigned gcnkit::cli::kBuiltCpuLevel = 4;
#elif defined(__AVX2__)
const unsigned gcnkit::cli::kBuiltCpuLevel = 3;
#else
const unsigned gcnkit::cli::kBuiltCpuLevel = 1;
#endif
