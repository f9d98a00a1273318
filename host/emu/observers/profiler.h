#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "check/instruction_counts.h"
#include "emu/observer.h"

namespace gcnkit::emu {

// Counts what each instruction does in one launch, which must run on one thread.
class Profiler final : public Observer {
 public:
  bool followsInstructions() const override { return true; }
  void beforeInstruction(const Wave& wave, const isa::Instruction& instruction) override;
  void onAccess(const Wave& wave, const MemoryEvent& event) override;
  void afterInstruction(const Wave& wave, const isa::Instruction& instruction) override;

  // Of the instructions that ran, in no order.
  std::vector<InstructionCounts> counts() const;

 private:
  struct Site {
    InstructionCounts counts;
    std::optional<isa::MemoryAccess> access;

    bool usesBuffer() const { return access && access->space == isa::Space::Buffer; }
  };

  std::unordered_map<const isa::Instruction*, Site> sites_;
  Site* running_ = nullptr;
  std::array<u8, kMaxLanes> bytesMoved_{};  // by the running buffer instruction
};

}  // namespace gcnkit::emu
