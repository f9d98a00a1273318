#pragma once

#include <map>
#include <shared_mutex>
#include <unordered_map>

#include "emu/checks/proof/proof.h"
#include "emu/checks/races/load_roles.h"
#include "emu/compiled/engines.h"
#include "emu/step.h"
#include "object/code_object.h"

namespace gcnkit::emu {

struct Setting;

// What a block has in it for the run-time checks.
enum class Checking : u8 { None, Handovers, Guards };

struct CompiledCode {
  std::map<std::pair<u64, u32>, Block> blocks;  // by address and MODE
  // The chunks of Wave::file whose values at a wave's start the code can see. Empty if that is not known.
  std::vector<Slot> seenChunks;
};

// One kernel's code. A block is decoded and lowered when a wave first reaches it.
class Program {
 public:
  Program(const CodeObject& object, const Kernel& kernel, u64 imageAddress)
      : loadRoles(object, kernel),
        proofs(object, kernel),
        object_(object),
        kernel_(kernel),
        imageAddress_(imageAddress) {}

  // Null if the address is not in the code.
  const Block* block(u64 address, u32 mode, Checking checking = Checking::None);
  u64 imageAddress() const { return imageAddress_; }
  Setting settingFor(u32 mode) const;
  // From now on its blocks take the place of the interpreter's. Running waves move at their next turn.
  void useCompiled(const CompiledCode& code) { compiled_.store(&code, std::memory_order_release); }
  const CompiledCode* compiled() const { return compiled_.load(std::memory_order_acquire); }
  const Block* compiledBlock(u64 address, u32 mode) const;

  Engines engines;
  checks::LoadRoles loadRoles;
  checks::Proofs proofs;

 private:
  const isa::Instruction& instructionAt(u64 address);
  void lower(Block& block, u32 mode, Checking checking);

  const CodeObject& object_;
  const Kernel& kernel_;
  u64 imageAddress_;
  std::shared_mutex lock_;
  std::unordered_map<u64, isa::Instruction> instructions_;
  std::map<std::tuple<u64, u32, Checking>, Block> blocks_;
  std::atomic<const CompiledCode*> compiled_ = nullptr;
};

// The block that the wave reaches when `from` sends it to `address`. Stops the launch if there is none.
const Block* blockAt(Wave& wave, u64 address, const isa::Instruction& from);

}  // namespace gcnkit::emu
