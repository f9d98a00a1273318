#include "emu/checks/proof/handover.h"

#include "emu/checks/state.h"

namespace gcnkit::emu::checks {
namespace {

struct Exit {
  const Link* resume;
  i64 done;
};

[[gnu::noinline]] void leaveStep(Wave& wave, const Step* step) {
  forGang(wave, [&exit = payloadOf<Exit>(step)](Wave& member) {
    member.checks->needGuards(member);
    member.fuel += member.next->instructions - exit.done;
    member.next = exit.resume->follow(member);
  });
  [[clang::musttail]] return enterNextBlock(wave, step);
}

void handoverStep(Wave& wave, const Step* step) {
  if (wave.checks->group.loadedMarks) [[unlikely]] {
    [[clang::musttail]] return leaveStep(wave, step);
  }
  step = stepAfter<Exit>(step);
  [[clang::musttail]] return step->run(wave, step);
}

// Many scalar instructions end a block, and a wave may pause at a store to LDS.
bool staysInBlock(const isa::Instruction& instruction, const isa::Effects& effects) {
  if (effects.memory) return effects.memory->direction == isa::Direction::Load;
  const auto startsWith = [&](std::string_view start) { return instruction.mnemonic.starts_with(start); };
  return effects.pipe == isa::Pipe::VectorAlu || startsWith("s_wait") || startsWith("s_delay_alu") ||
         startsWith("s_nop") || startsWith("s_clause");
}

}  // namespace

void Handover::before(Lowering& lowering, i64 done) {
  const isa::Instruction& instruction = lowering.instruction;
  const isa::Effects effects = isa::effectsOf(instruction, lowering.target, lowering.waveSize());
  if (loaded_.meetsAny(effects) || !staysInBlock(instruction, effects))
    beforeEnd(lowering, instruction.address, done);
  if (!mayMeetMarks(effects, lowering.setting.descriptor)) return;
  for (const isa::Access& write : effects.writes) loaded_.add(write);
}

void Handover::beforeEnd(Lowering& lowering, u64 address, i64 done) {
  if (loaded_.none()) return;
  loaded_.reset();
  lowering.append(handoverStep, Exit{lowering.link(address), done});
}

}  // namespace gcnkit::emu::checks
