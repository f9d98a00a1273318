#pragma once

#include "emu/lowering.h"

// A vector instruction becomes a pipeline: each source is fetched and modified, the lane loop runs, and the
// result is modified and placed. A stage that the instruction does not use adds no step.
namespace gcnkit::emu {

void lowerVectorAlu(Lowering& lowering, const isa::Signature& signature, Handler handler);

// The MODE register's settings for one float type.
struct FloatMode {
  FloatMode(const Lowering& lowering, isa::ValueType type);

  unsigned rounding = 0;
  bool flushesSources = false;
  bool flushesResult = false;
};
isa::Mode laneMode(const Lowering& lowering);
LaneArgument flushDenormals(Lowering& lowering, LaneArgument value, isa::ValueType type);

struct VectorSource {
  const isa::Operand& operand;
  isa::ValueType type;
  unsigned position;  // among the sources
  bool highHalf;      // by op_sel
};
// Applies SDWA, op_sel, neg, abs and the denormal mode to a fetched source.
LaneArgument modifySource(Lowering& lowering, const VectorSource& source, LaneArgument value);

// The way from the lane loop to the destination: omod, clamp, the denormal mode, and SDWA or a half.
class VectorResult {
 public:
  VectorResult(Lowering& lowering, const isa::Signature& signature, bool highHalf);

  bool needsSteps() const;
  // Takes the lane loop's result from `value`, and writes it to the lanes of `destination` in `mask`.
  void finish(LaneArgument value, Slot destination, LaneArgument oldValue, Slot mask);
  bool needsOldValue() const { return rest_ == Rest::Preserve; }

 private:
  enum class Rest { Zero, Sign, Preserve };

  Lowering& lowering_;
  isa::ValueType type_;
  std::optional<unsigned> scale_;
  bool clamp_ = false;
  bool flush_ = false;
  unsigned offset_ = 0;
  unsigned width_ = 32;
  Rest rest_ = Rest::Zero;
};

}  // namespace gcnkit::emu
