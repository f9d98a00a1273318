#include <bit>

#include "emu/lower/control.h"
#include "emu/lower/families.h"
#include "emu/program.h"

namespace gcnkit::emu {
namespace {

// The condition, `bool(Wave&)`, may change registers too.
template <class Condition>
bool branchIf(Lowering& lowering, Condition condition) {
  const Link* taken = lowering.link(lowering.instruction.branchTarget());
  const Link* next = lowering.link(lowering.instruction.nextAddress());
  lowering.emitExit([=](Wave& wave) {
    // Two calls rather than a choice of pointer, so that the host predicts the kernel's branch.
    if (condition(wave)) [[likely]]
      return taken->follow(wave);
    return next->follow(wave);
  });
  return true;
}

template <Slot kTested, bool kIfZero>
bool branchOn(Lowering& lowering) {
  describe(lowering, op::Branch{lowering.instruction.branchTarget(), kTested, kIfZero});
  return branchIf(lowering, [](const Wave& wave) {
    return ((kTested == isa::kScc ? wave.file[kTested] : wave.mask(kTested)) == 0) == kIfZero;
  });
}

bool branchAlways(Lowering& lowering) {
  endWithGoto(lowering, lowering.instruction.branchTarget());
  return true;
}

bool lowerPlainBranch(Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name == "s_branch") return branchAlways(lowering);
  if (name == "s_cbranch_scc0") return branchOn<isa::kScc, true>(lowering);
  if (name == "s_cbranch_scc1") return branchOn<isa::kScc, false>(lowering);
  if (name == "s_cbranch_vccz") return branchOn<isa::kVcc, true>(lowering);
  if (name == "s_cbranch_vccnz") return branchOn<isa::kVcc, false>(lowering);
  if (name == "s_cbranch_execz") return branchOn<isa::kExec, true>(lowering);
  if (name == "s_cbranch_execnz") return branchOn<isa::kExec, false>(lowering);
  return name.starts_with("s_cbranch_cdbg");  // taken only under a debugger
}

// A function mostly returns to where it did last time, and looking a block up takes a lock.
void jumpThroughRegister(Lowering& lowering, const isa::Operand& operand, Slot savedReturn) {
  const Scalar target = lowering.scalarSource(operand, kBits64);
  const isa::Instruction* instruction = &lowering.instruction;
  const u64 image = lowering.setting.imageAddress;
  const Link* last = lowering.link(0);  // never followed: only its block is used
  describe(lowering, op::Jump{target, savedReturn});
  lowering.emitExit([=](Wave& wave) {
    const u64 address = target.read64(wave) - image;
    wave.write64(savedReturn, image + instruction->nextAddress());
    const Block* block = last->block.load(std::memory_order_acquire);
    if (block != nullptr && block->address == address) return block;
    block = blockAt(wave, address, *instruction);
    last->block.store(block, std::memory_order_release);
    return block;
  });
}

bool lowerCall(Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name == "s_getpc_b64" || name == "s_call_b64") {
    const Slot result = lowering.scalarDestination(lowering.operand(0));
    const u64 next = lowering.setting.imageAddress + lowering.instruction.nextAddress();
    emitAs(lowering, op::ImageAddress{result, lowering.instruction.nextAddress()},
           [=](Wave& wave) { wave.write64(result, next); });
    if (name == "s_call_b64") branchAlways(lowering);
  } else if (name == "s_swappc_b64") {
    jumpThroughRegister(lowering, lowering.operand(1), lowering.scalarDestination(lowering.operand(0)));
  } else if (name == "s_setpc_b64") {
    jumpThroughRegister(lowering, lowering.operand(0), kDiscardSlot);
  } else {
    return false;
  }
  return true;
}

// The body of the loop runs once for each half of EXEC that has lanes, while an SGPR keeps the other half.
bool lowerSubvectorLoop(Lowering& lowering) {
  if (!lowering.name().starts_with("s_subvector_loop_")) return false;
  constexpr Slot kLow = isa::kExec;
  constexpr Slot kHigh = isa::kExec + 1;
  const Slot kept = lowering.scalarDestination(lowering.operand(0));
  if (lowering.name().ends_with("begin")) {
    return branchIf(lowering, [=](Wave& wave) {
      if (wave.read64(isa::kExec) == 0) return true;
      wave.file[kept] = wave.file[kLow] == 0 ? 0 : std::exchange(wave.file[kHigh], 0);
      return false;
    });
  }
  return branchIf(lowering, [=](Wave& wave) {
    if (wave.file[kHigh] != 0) {
      wave.file[kLow] = wave.file[kept];
      return false;
    }
    if (wave.file[kept] == 0) return false;
    wave.file[kHigh] = std::exchange(wave.file[kept], std::exchange(wave.file[kLow], 0));
    return true;
  });
}

// Fork and join keep a stack of paths in s0 to s31, four registers each. Its depth is in MODE.
struct Path {
  u64 lanes;
  u64 address;
};
constexpr u32 kOneFork = 1U << kModeForkDepthShift;

u32 forkDepth(const Wave& wave) { return wave.mode >> kModeForkDepthShift; }

void lowerFork(Lowering& lowering) {
  const isa::Instruction* instruction = &lowering.instruction;
  const u64 image = lowering.setting.imageAddress;
  const Scalar condition = lowering.scalarSource(lowering.operand(0), kBits64);
  const Scalar target = lowering.name() == "s_cbranch_g_fork"
                            ? lowering.scalarSource(lowering.operand(1), kBits64)
                            : Scalar{.constant = image + instruction->branchTarget()};
  lowering.emitExit([=](Wave& wave) {
    Path now{wave.exec() & condition.read64(wave), target.read64(wave)};
    Path later{wave.exec() & ~now.lanes, image + instruction->nextAddress()};
    const bool fewerFail = std::popcount(later.lanes) < std::popcount(now.lanes);
    if (later.lanes != 0 && (now.lanes == 0 || fewerFail)) std::swap(now, later);
    if (later.lanes != 0) {
      wave.write64(4 * forkDepth(wave), later.lanes);
      wave.write64(4 * forkDepth(wave) + 2, later.address);
      wave.mode += kOneFork;
    }
    wave.write64(isa::kExec, now.lanes);
    return blockAt(wave, now.address - image, *instruction);
  });
}

void lowerJoin(Lowering& lowering) {
  const isa::Instruction* instruction = &lowering.instruction;
  const u64 image = lowering.setting.imageAddress;
  lowering.emitExit([=, depthAtFork = lowering.scalarSource(lowering.operand(0))](Wave& wave) {
    if (forkDepth(wave) == depthAtFork.read32(wave))
      return blockAt(wave, instruction->nextAddress(), *instruction);
    wave.mode -= kOneFork;
    wave.write64(isa::kExec, wave.read64(4 * forkDepth(wave)));
    return blockAt(wave, wave.read64(4 * forkDepth(wave) + 2) - image, *instruction);
  });
}

bool lowerForkOrJoin(Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name == "s_cbranch_i_fork" || name == "s_cbranch_g_fork") {
    lowerFork(lowering);
  } else if (name == "s_cbranch_join") {
    lowerJoin(lowering);
  } else {
    return false;
  }
  return true;
}

}  // namespace

void endWithGoto(Lowering& lowering, u64 address) {
  describe(lowering, op::Goto{address});
  lowering.emitExit([to = lowering.link(address)](Wave& wave) { return to->follow(wave); });
}

bool lowerBranch(Lowering& lowering) {
  return lowerPlainBranch(lowering) || lowerCall(lowering) || lowerSubvectorLoop(lowering) ||
         lowerForkOrJoin(lowering);
}

}  // namespace gcnkit::emu
