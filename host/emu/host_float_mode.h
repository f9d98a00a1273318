#pragma once

#include "isa/float_format.h"

namespace gcnkit::emu {

// The CPU's own float settings. Only lane loops run with any but the default ones.
struct HostFloatMode {
  isa::fp::Rounding rounding = isa::fp::Rounding::Nearest;
  bool flushesSources = false;
  bool flushesResults = false;

  bool operator==(const HostFloatMode&) const = default;
};

// A mode as the CPU takes it, and the way to set that.
u32 controlWordOf(HostFloatMode mode);
void setControlWord(u32 control);

#ifdef __SSE__
inline constexpr bool kHostCanFlush = true;
#else
inline constexpr bool kHostCanFlush = false;
#endif

}  // namespace gcnkit::emu
