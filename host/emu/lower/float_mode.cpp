#include "emu/lower/float_mode.h"

namespace gcnkit::emu {
namespace {

using isa::Denormals;

// The CPU's modes leave f16 alone, since that is computed in f32.
bool hostFlushes(const Lowering& lowering, isa::ValueType type, const isa::FloatRules& rules) {
  return lowering.setting.hostFlushes && rules.plainArithmetic && type.bits != 16;
}

}  // namespace

FloatMode::FloatMode(const Lowering& lowering, isa::ValueType type, const isa::FloatRules& rules) {
  if (type.number != isa::Number::Float && type.number != isa::Number::Mixed) return;
  const u32 mode = lowering.setting.mode >> (type.bits == 32 ? 0 : 2);
  rounding = rules.rounding.value_or(static_cast<isa::fp::Rounding>(mode & 3));
  const Denormals denormals = rules.denormals(type);
  const bool always = denormals == Denormals::Flushed || denormals == Denormals::FlushedInside;
  flushesSources = always || (denormals == Denormals::ByMode && (mode & 0x10) == 0);
  flushesResult = always || (mode & 0x20) == 0;
  flushedByStep = !hostFlushes(lowering, type, rules) && denormals != Denormals::FlushedInside &&
                  denormals != Denormals::Kept;
}

isa::Mode laneMode(const Lowering& lowering) {
  u32 mode = lowering.setting.mode & 0x3ff;
  if (!lowering.target.has(Feature::IeeeModeBits)) mode |= isa::Mode::kDx10Clamp | isa::Mode::kIeee;
  if ((lowering.setting.mode & kModeFp16Overflow) != 0) mode |= isa::Mode::kFp16Overflow;
  if (lowering.target.has(Feature::Fp8Ocp)) mode |= isa::Mode::kFp8Ocp;
  return {mode};
}

HostFloatMode hostModeFor(const Lowering& lowering, const isa::Signature& signature,
                          const isa::FloatRules& rules) {
  const FloatMode result(lowering, signature.result, rules);
  HostFloatMode host{
      .rounding = result.rounding,
      .flushesResults = result.flushesResult && hostFlushes(lowering, signature.result, rules)};
  for (const isa::Parameter& parameter : signature) {
    host.flushesSources |= FloatMode(lowering, parameter.type, rules).flushesSources &&
                           hostFlushes(lowering, parameter.type, rules);
  }
  return host;
}

}  // namespace gcnkit::emu
