#include "emu/host_float_mode.h"

#include "emu/lowering.h"

#ifdef __SSE__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace gcnkit::emu {

#ifdef __SSE__
u32 controlWordOf(HostFloatMode mode) {
  constexpr u32 kRounding[] = {_MM_ROUND_NEAREST, _MM_ROUND_UP, _MM_ROUND_DOWN, _MM_ROUND_TOWARD_ZERO};
  constexpr u32 kDenormalsAreZero = 0x40;
  return _MM_MASK_MASK | _MM_EXCEPT_MASK | kRounding[static_cast<unsigned>(mode.rounding)] |
         (mode.flushesSources ? kDenormalsAreZero : 0) | (mode.flushesResults ? _MM_FLUSH_ZERO_ON : 0);
}

void setControlWord(u32 control) { _mm_setcsr(control); }
#else
u32 controlWordOf(HostFloatMode mode) {
  constexpr int kRounding[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  return kRounding[static_cast<unsigned>(mode.rounding)];
}

void setControlWord(u32 control) { std::fesetround(static_cast<int>(control)); }
#endif

namespace {

// Once for the whole gang.
void hostModeStep(Wave& wave, const Step* step) {
  setControlWord(payloadOf<u32>(step));
  step = stepAfter<u32>(step);
  [[clang::musttail]] return step->run(wave, step);
}

}  // namespace

void Lowering::useHostMode(HostFloatMode mode) {
  if (std::exchange(block_.hostMode, mode) != mode) appendStep(hostModeStep, controlWordOf(mode));
}

}  // namespace gcnkit::emu
