#pragma once

#include <deque>
#include <mutex>

#include "check/waits/counters.h"
#include "emu/checks/counts.h"
#include "emu/checks/site.h"
#include "emu/lower/families.h"

// A checked block is cut into segments, with a guard step before each. If a segment reads no marks, the guard
// goes on into its ordinary steps. If it does, the guard runs its instructions one by one, and skips them.
namespace gcnkit::emu::checks {

// Only its last instruction may change EXEC, load marks, reach LDS or signal a barrier.
struct Segment {
  explicit Segment(const Setting& setting) : setting(setting) {}

  const std::deque<Site>& sites() const;

  Counts counts;
  bool loadsToLds = false;
  Usage usage;
  std::size_t steps = 0;  // from its guard to what follows, or to an instruction that ends the block
  std::vector<const isa::Instruction*> instructions;
  Setting setting;

 private:
  mutable std::once_flag described_;
  mutable std::deque<Site> sites_;
};

// Adds the guards to a block, while it is being lowered.
class Segmenter {
 public:
  Segmenter(const Target& target, Block& block) : block_(block), counters_(target) {}

  // Around the lowering of each instruction. The second is left out if that is refused.
  void before(Lowering& lowering, bool startsSegment);
  void after(const Lowering& lowering, BlockState state);

 private:
  void count(const isa::Instruction& instruction, const isa::Effects& effects);

  Block& block_;
  check::Counters counters_;
  Segment* segment_ = nullptr;
  std::size_t guard_ = 0;  // its place in the block
};

}  // namespace gcnkit::emu::checks
