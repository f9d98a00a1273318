#pragma once

#include "emu/lowering.h"
#include "isa/float_format.h"
#include "isa/float_rules.h"

namespace gcnkit::emu {

// The MODE register's settings for one float type, after an instruction's own rules.
struct FloatMode {
  FloatMode(const Lowering& lowering, isa::ValueType type, const isa::FloatRules& rules = {});

  isa::fp::Rounding rounding = isa::fp::Rounding::Nearest;
  bool flushesSources = false;
  bool flushesResult = false;
  bool flushedByStep = true;  // and not by the CPU or the definition
};

isa::Mode laneMode(const Lowering& lowering);

HostFloatMode hostModeFor(const Lowering& lowering, const isa::Signature& signature,
                          const isa::FloatRules& rules);

}  // namespace gcnkit::emu
