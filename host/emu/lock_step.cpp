#include "emu/lock_step.h"

#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

struct Pause {
  const Link* resume;
  i64 done;  // of the block's instructions
};

void pauseStep(Wave& wave, const Step* step) {
  bool pauses = false;
  forGang(wave, [&](Wave& member) { pauses |= takePause(member); });
  if (pauses) {
    return forGang(wave, [&pause = payloadOf<Pause>(step)](Wave& member) {
      member.fuel += member.next->instructions - pause.done;
      member.next = pause.resume->follow(member);
      member.state = WaveState::Yielded;
    });
  }
  step = stepAfter<Pause>(step);
  [[clang::musttail]] return step->run(wave, step);
}

}  // namespace

bool takePause(Wave& wave) {
  // The search for an endless loop would take the pause for a repeated state.
  return std::exchange(wave.readLds, false) && !wave.watched && wave.group->liveWaves() > 1;
}

bool LockStep::mayPauseAt(std::string_view mnemonic) {
  if (!mnemonic.starts_with("ds_")) return false;
  const bool stores = mnemonic.starts_with("ds_write") || mnemonic.starts_with("ds_store_");
  return !std::exchange(stored_, stores) && stores;
}

bool LockStep::before(Lowering& lowering, const Block& block) {
  if (!mayPauseAt(lowering.name())) return false;
  lowering.append(pauseStep, Pause{lowering.link(lowering.instruction.address), block.instructions});
  return true;
}

}  // namespace gcnkit::emu
