#include <algorithm>

#include "emu/fault.h"
#include "emu/lower/families.h"
#include "emu/program.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

// Waits and scheduling hints. Here every instruction has finished before the next one starts.
constexpr std::string_view kTimingOnly[] = {
    "s_nop",    "v_nop",     "s_wait",          "s_delay_alu",
    "s_clause", "s_setprio", "s_inst_prefetch", "s_set_inst_prefetch_distance",
};

bool lowerTiming(Lowering& lowering) {
  if (std::ranges::none_of(kTimingOnly, [&](auto prefix) { return lowering.name().starts_with(prefix); }))
    return false;
  for (const isa::Modifier& modifier : lowering.instruction.modifiers) lowering.ignore({modifier.name});
  return true;
}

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

bool lowerBranch(Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name == "s_branch") return branchIf(lowering, [](const Wave&) { return true; });
  if (name == "s_cbranch_scc0")
    return branchIf(lowering, [](const Wave& wave) { return wave.file[isa::kScc] == 0; });
  if (name == "s_cbranch_scc1")
    return branchIf(lowering, [](const Wave& wave) { return wave.file[isa::kScc] != 0; });
  if (name == "s_cbranch_vccz")
    return branchIf(lowering, [](const Wave& wave) { return wave.mask(isa::kVcc) == 0; });
  if (name == "s_cbranch_vccnz")
    return branchIf(lowering, [](const Wave& wave) { return wave.mask(isa::kVcc) != 0; });
  if (name == "s_cbranch_execz") return branchIf(lowering, [](const Wave& wave) { return wave.exec() == 0; });
  if (name == "s_cbranch_execnz")
    return branchIf(lowering, [](const Wave& wave) { return wave.exec() != 0; });
  return false;
}

bool lowerCall(Lowering& lowering) {
  const std::string_view name = lowering.name();
  const isa::Instruction* instruction = &lowering.instruction;
  const u64 image = lowering.setting.imageAddress;
  const u64 returnAddress = image + instruction->nextAddress();
  if (name == "s_getpc_b64" || name == "s_call_b64") {
    const Slot result = lowering.scalarDestination(lowering.operand(0));
    lowering.emit([=](Wave& wave) { wave.write64(result, returnAddress); });
    return name == "s_getpc_b64" || branchIf(lowering, [](const Wave&) { return true; });
  }
  const bool saves = name == "s_swappc_b64";
  if (!saves && name != "s_setpc_b64") return false;
  const Slot result = saves ? lowering.scalarDestination(lowering.operand(0)) : kDiscardSlot;
  const Scalar target = lowering.scalarSource(lowering.operand(saves ? 1 : 0), kBits64);
  lowering.emitExit([=](Wave& wave) {
    const u64 address = target.read64(wave) - image;
    wave.write64(result, returnAddress);
    return blockAt(wave, address, *instruction);
  });
  return true;
}

bool lowerWaveControl(Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name == "s_endpgm") {
    lowering.emitExit([](Wave& wave) -> const Block* {
      wave.state = WaveState::Ended;
      return nullptr;
    });
    return true;
  }
  if (name == "s_barrier") {
    lowering.emitExit([next = lowering.link(lowering.instruction.nextAddress())](Wave& wave) {
      wave.group->signalBarrier(wave);
      wave.group->waitAtBarrier(wave);
      return next->follow(wave);
    });
    return true;
  }
  // Frees the wave's registers a little before it ends.
  const isa::Modifier* message = name == "s_sendmsg" ? lowering.modifier("sendmsg") : nullptr;
  return message != nullptr && message->value == "MSG_DEALLOC_VGPRS";
}

}  // namespace

bool lowerControl(Lowering& lowering) {
  return lowerTiming(lowering) || lowerBranch(lowering) || lowerCall(lowering) || lowerWaveControl(lowering);
}

}  // namespace gcnkit::emu
