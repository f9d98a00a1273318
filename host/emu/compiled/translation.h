#pragma once

#include <deque>
#include <map>
#include <set>
#include <stdexcept>

#include "emu/operations.h"
#include "emu/program.h"

namespace gcnkit::emu {

// Why an engine leaves a kernel, or one launch of it, to the interpreter.
struct Untranslatable : std::runtime_error {
  explicit Untranslatable(const std::string& why, std::optional<u64> address = {})
      : runtime_error(why), address(address) {}
  std::optional<u64> address;  // of the instruction to blame
};

// Code is lowered for one value of the MODE register.
struct CodePoint {
  u64 address;
  u32 mode;

  auto operator<=>(const CodePoint&) const = default;
};

template <class... Kinds>
bool isAnyOf(const Operation& operation) {
  return (std::holds_alternative<Kinds>(operation.what) || ...);
}

struct LoweredInstruction {
  const isa::Instruction* instruction;
  u32 mode;
  std::vector<Operation> operations;
  bool endsBlock = false;
  unsigned site = 0;  // among Wave::sites

  CodePoint next() const { return {instruction->nextAddress(), mode}; }
};

struct Piece {
  const Operation* operation;
  const LoweredInstruction* at;
};

// Straight-line code that is entered only at its start. Its last operation chooses where to go on.
struct TranslatedBlock {
  CodePoint start;
  std::vector<const LoweredInstruction*> code;
  unsigned instructions = 0;

  std::vector<Piece> pieces() const;
  const Operation& exit() const { return code.back()->operations.back(); }
  bool repeats() const {
    const auto* branch = std::get_if<op::Branch>(&exit().what);
    return branch != nullptr && branch->target == start.address;
  }
};

// The code that a kernel can reach, as the operations that the interpreter's own lowering makes of it. An
// instruction that lowering refuses is in no block.
class Translation {
 public:
  // `base` is the setting at the entry. `jumpTargets` adds to those that can be found in the code, and
  // `modes` are values that MODE may get from a register.
  Translation(const CodeObject& object, const Kernel& kernel, const Setting& base, u64 entry,
              std::set<u64> jumpTargets = {}, std::set<u32> modes = {});
  Translation(const Translation&) = delete;
  Translation& operator=(const Translation&) = delete;

  const std::vector<TranslatedBlock>& blocks() const { return blocks_; }  // in the order of their addresses
  bool startsBlock(CodePoint point) const { return leaders_.contains(point) && lowered_.contains(point); }
  const std::set<u64>& jumpTargets() const { return jumpTargets_; }
  std::size_t instructions() const { return lowered_.size(); }
  CodePoint entry() const { return entry_; }
  unsigned waveSize() const { return kernel_.descriptor.waveSize; }
  const Step* steps() const { return steps_.steps.data(); }

 private:
  Setting settingFor(u32 mode, Recording& recording) const;
  const LoweredInstruction* lower(CodePoint point, Recording& recording);
  void explore(CodePoint point);
  void addLeader(CodePoint point);
  void noteFunctionAddress(const LoweredInstruction& lowered, std::optional<op::ImageAddress>& base);
  void findJumpTargets();
  void formBlock(CodePoint start);

  const CodeObject& object_;
  const Kernel& kernel_;
  Setting base_;
  CodePoint entry_;
  std::set<u64> jumpTargets_;
  std::set<u32> computedModes_;
  std::set<u32> modesOfJumps_;
  std::set<CodePoint> leaders_;
  std::vector<CodePoint> pending_;
  std::deque<isa::Instruction> instructions_;
  std::map<CodePoint, LoweredInstruction> lowered_;
  std::deque<LoweredInstruction> endings_;  // of blocks that run on into another
  Block steps_;
  unsigned accesses_ = 0;
  std::vector<TranslatedBlock> blocks_;
};

}  // namespace gcnkit::emu
