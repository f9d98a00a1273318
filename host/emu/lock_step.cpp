#include "emu/lock_step.h"

#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

struct Pause {
  const Link* resume;
  i64 done;  // of the block's instructions
};

void pauseStep(Wave& wave, const Step* step) {
  // The search for an endless loop would take the pause for a repeated state.
  if (std::exchange(wave.readLds, false) && !wave.watched && wave.group->liveWaves() > 1) {
    const Pause& pause = payloadOf<Pause>(step);
    wave.fuel += wave.next->instructions - pause.done;
    wave.next = pause.resume->follow(wave);
    wave.state = WaveState::Yielded;
    return;
  }
  step = stepAfter<Pause>(step);
  [[clang::musttail]] return step->run(wave, step);
}

}  // namespace

bool LockStep::before(Lowering& lowering, const Block& block) {
  const std::string_view name = lowering.name();
  if (!name.starts_with("ds_")) return false;
  const bool stores = name.starts_with("ds_write") || name.starts_with("ds_store_");
  if (std::exchange(stored_, stores) || !stores) return false;
  lowering.append(pauseStep, Pause{lowering.link(lowering.instruction.address), block.instructions});
  return true;
}

}  // namespace gcnkit::emu
