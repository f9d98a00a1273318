#pragma once

#include <optional>
#include <string_view>

#include "isa/float_format.h"
#include "isa/signature.h"
#include "target/target.h"

namespace gcnkit::isa {

enum class Denormals : u8 {
  ByMode,
  Kept,  // or else flushing could make no difference
  SourcesKept,
  Flushed,
  FlushedInside,  // by the definition itself
};

// Where a vector instruction departs from what the MODE register and its modifiers say.
struct FloatRules {
  Denormals singles = Denormals::ByMode;
  Denormals others = Denormals::ByMode;  // f16 and f64
  std::optional<fp::Rounding> rounding;
  bool keepsDenormalResult = false;
  bool ignoresClamp = false;
  bool repeatsConstants = false;  // an inline constant fills both halves of a packed source
  // Its f32 and f64 values only pass through IEEE operations, so a CPU's flush-to-zero mode suits it.
  bool plainArithmetic = false;

  Denormals denormals(ValueType type) const { return type.bits == 32 ? singles : others; }
};

FloatRules floatRulesOf(std::string_view mnemonic, const Target& target);

}  // namespace gcnkit::isa
