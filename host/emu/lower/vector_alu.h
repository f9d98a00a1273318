#pragma once

#include "emu/lower/float_mode.h"
#include "isa/modifiers.h"

// A vector instruction becomes a pipeline: each source is fetched and modified, the lane loop runs, and the
// result is modified and placed. A stage that the instruction does not use adds no step.
namespace gcnkit::emu {

void lowerVectorAlu(Lowering& lowering, const isa::Signature& signature, Handler handler);

struct VectorSource {
  const isa::Operand& operand;
  isa::ValueType type;
  unsigned position;  // among the sources
  bool highHalf;      // by op_sel or by the register's name
  const isa::FloatRules& rules;
};
// The position of a destination that is also read. No source modifier applies to it.
inline constexpr unsigned kOldValuePosition = 3;

// Applies SDWA, op_sel, neg, abs and the denormal mode to a fetched source.
LaneArgument modifySource(Lowering& lowering, const VectorSource& source, LaneArgument value);
// The same for a constant, at no cost when the instruction runs.
LaneArgument modifiedConstant(Lowering& lowering, const VectorSource& source);

// A byte or half, as an SDWA modifier such as src0_sel names it.
isa::Field sdwaField(const isa::Modifier* selection);

// Calls `function.operator()<T, Bits>()` with a float type's element, and an integer as wide as its
// registers.
template <class Function>
void withFloatFormat(isa::ValueType type, Function function) {
  if (type.bits == 16) return function.template operator()<f16, u32>();
  if (type.bits == 64) return function.template operator()<f64, u64>();
  if (type.packed) return function.template operator()<f32, u64>();
  function.template operator()<f32, u32>();
}

// The way from the lane loop to the destination: omod, clamp, the denormal mode, and SDWA or a half.
class VectorResult {
 public:
  // An indirect destination is written later, from other rows.
  VectorResult(Lowering& lowering, const isa::Signature& signature, const isa::FloatRules& rules,
               bool highHalf, bool indirect);

  bool needsSteps() const { return !stages_.empty(); }
  // What the lane loop can do itself, when no steps are needed.
  HalfPlacement halfPlacement() const { return half_; }
  bool needsOldValue() const { return needsOldValue_; }
  // For FP16_OVFL: rows that must hold the lane loop's result when it rounds toward zero.
  std::optional<Slot> towardZeroRows() const { return towardZeroRows_; }
  // Takes the lane loop's result from temporary rows, and writes it to the lanes of `destination` in `mask`.
  void finish(Slot value, Slot destination, LaneArgument oldValue, Slot mask, HostFloatMode mode);

 private:
  // A lane function of the value so far, and of these.
  struct Stage {
    Handler handler;
    LaneArgument arguments[3];
  };

  void addFloatStages(const isa::Signature& signature, const isa::FloatRules& rules);
  void addPlacement(bool highHalf, bool indirect);

  Lowering& lowering_;
  isa::ValueType type_;
  std::vector<Stage> stages_;
  std::optional<Slot> towardZeroRows_;
  HalfPlacement half_;
  bool needsOldValue_ = false;
};

}  // namespace gcnkit::emu
