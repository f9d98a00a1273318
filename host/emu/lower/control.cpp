#include "emu/lower/control.h"

#include <fmt/core.h>

#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/lower/families.h"
#include "emu/services.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

void stopLaunch(Lowering& lowering, Outcome outcome, std::string_view why) {
  const isa::Instruction* instruction = &lowering.instruction;
  const std::string* message = lowering.keep(fmt::format("`{}` {}", instruction->text, why));
  describe(lowering, op::Fail{});
  lowering.emitExit([=](Wave& wave) -> const Block* {
    fail(wave, *instruction, outcome, outcome == Outcome::Trap ? "trap" : "control", *message);
  });
}

void halt(Lowering& lowering) {
  stopLaunch(lowering, Outcome::Trap, "halts the wave, and no debugger is there to resume it");
}

void endWave(Lowering& lowering) {
  describe(lowering, op::End{});
  lowering.emitExit([](Wave& wave) -> const Block* {
    wave.state = WaveState::Ended;
    return nullptr;
  });
}

// The numbers are those of the AMDHSA trap handler.
void lowerTrap(Lowering& lowering) {
  enum : u8 { Breakpoint = 1, Abort, DebugTrap };
  switch (lowering.instruction.immediate16() & 0xff) {
    case Breakpoint: halt(lowering); break;
    case Abort: stopLaunch(lowering, Outcome::Trap, "aborts the kernel"); break;
    case DebugTrap: break;  // without a debugger the handler returns at once
    default: stopLaunch(lowering, Outcome::Trap, "raises a reserved trap");
  }
}

bool lowerWaveState(Lowering& lowering) {
  const std::string_view name = lowering.name();
  const bool set = (lowering.instruction.immediate16() & 1) != 0;
  if (name == "s_endpgm") {
    endWave(lowering);
  } else if (name == "s_setkill") {
    if (set) endWave(lowering);
  } else if (name == "s_sethalt") {
    if (set) halt(lowering);
  } else if (name == "s_trap") {
    lowerTrap(lowering);
  } else if (name == "s_code_end" || name == "v_illegal") {
    stopLaunch(lowering, Outcome::BadInstruction,
               "is padding or data, and must never run: is an s_endpgm missing?");
  } else if (name == "s_sleep" || name == "s_sleep_var") {
    describe(lowering, op::Sleep{});
    endBlockWith(lowering, [](Wave& wave) { wave.state = WaveState::Yielded; });
  } else {
    return false;
  }
  return true;
}

// False for the barriers that a kernel's instructions leave alone: number 0, and the trap handler's.
bool namesWorkgroupBarrier(const Lowering& lowering, const isa::Operand& barrier) {
  constexpr i16 kWorkgroupBarrier = -1;
  constexpr i16 kTrapBarrier = -2;
  const auto number = static_cast<i16>(barrier.integer);
  if (!barrier.isConstant() || number > 0 || number < kTrapBarrier)
    lowering.refuse("only the workgroup's barrier, number -1, is modelled");
  return number == kWorkgroupBarrier;
}

// A workgroup of one wave has no barrier.
bool hasBarrier(const Wave& wave) { return wave.group->waveCount() > 1; }

bool lowerBarrier(Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name == "s_barrier") {
    describe(lowering, op::Barrier{true});
    endBlockWith(lowering, [](Wave& wave) {
      wave.group->signalBarrier(wave);
      wave.group->waitAtBarrier(wave);
    });
  } else if (name == "s_barrier_signal" || name == "s_barrier_signal_isfirst") {
    const Slot first = name.ends_with("isfirst") ? isa::kScc : kDiscardSlot;
    const bool signals = namesWorkgroupBarrier(lowering, lowering.operand(0));
    if (signals && first == kDiscardSlot) describe(lowering, op::Signal{});
    lowering.emit([=](Wave& wave) {
      wave.file[first] = signals && hasBarrier(wave) && wave.group->signalBarrier(wave);
    });
  } else if (name == "s_barrier_wait") {
    const bool waits = namesWorkgroupBarrier(lowering, lowering.operand(0));
    if (waits) describe(lowering, op::Barrier{false});
    endBlockWith(lowering, [waits](Wave& wave) {
      if (waits && hasBarrier(wave)) wave.group->waitAtBarrier(wave);
    });
  } else if (name == "s_get_barrier_state") {
    if (!namesWorkgroupBarrier(lowering, lowering.operand(1)))
      lowering.refuse("this barrier is not modelled");
    lowering.emit([result = lowering.scalarDestination(lowering.operand(0))](Wave& wave) {
      constexpr u32 kValid = 1;
      wave.file[result] = wave.group->signalledWaves() << 16 | wave.group->liveWaves() << 4 | kValid;
    });
  } else {
    return false;
  }
  return true;
}

void returnTime(Lowering& lowering) {
  const Slot result = lowering.scalarDestination(lowering.operand(0));
  const auto copy =
      lowering.operand(0).count == 1 ? emitScalar<isa::copyScalar> : emitScalar<isa::copyScalarPair>;
  copy(lowering, result, {.slot = emitClock(lowering)}, {}, {});
  endWithGoto(lowering, lowering.instruction.nextAddress());
}

void interruptHost(Lowering& lowering) {
  endBlockWith(lowering, [instruction = &lowering.instruction](Wave& wave) {
    Services* services = wave.group->dispatch().launch.services;
    if (services == nullptr) return;
    wave.changedMemory = true;
    if (std::string refusal = services->interrupt(); !refusal.empty())
      fail(wave, *instruction, Outcome::Trap, "hostcall", std::move(refusal));
  });
}

bool lowerMessage(Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name == "s_memtime" || name == "s_memrealtime") {
    returnTime(lowering);
  } else if (name == "s_sendmsghalt") {
    ignoreAllModifiers(lowering);
    halt(lowering);
  } else if (name == "s_sendmsg") {
    // The second frees registers just before the wave ends.
    const isa::Modifier* message = lowering.modifier("sendmsg");
    if (message == nullptr || (message->value != "MSG_INTERRUPT" && message->value != "MSG_DEALLOC_VGPRS"))
      lowering.refuse("this message is for graphics or the trap handler");
    if (message->value == "MSG_INTERRUPT") interruptHost(lowering);
  } else if (name.starts_with("s_sendmsg_rtn_")) {
    if (lowering.operand(1).symbol != "sendmsg(MSG_RTN_GET_REALTIME)")
      lowering.refuse("only MSG_RTN_GET_REALTIME is modelled");
    returnTime(lowering);
  } else {
    return false;
  }
  return true;
}

}  // namespace

Slot emitClock(Lowering& lowering) {
  const Slot now = lowering.temporaryScalars(2);
  emitAs(lowering, op::Clock{now}, [=](Wave& wave) {
    wave.changedMemory = true;  // a loop that watches the clock may end although its registers repeat
    wave.write64(now, wave.group->clock(wave));
  });
  return now;
}

bool lowerControl(Lowering& lowering) {
  return lowerHint(lowering) || lowerBranch(lowering) || lowerWaveState(lowering) || lowerBarrier(lowering) ||
         lowerMessage(lowering) || lowerIndexedMove(lowering);
}

}  // namespace gcnkit::emu
