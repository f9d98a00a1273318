#include "emu/lower/families.h"

namespace gcnkit::emu {

bool lowerCrossLane(Lowering& lowering) {
  if (lowering.name() != "v_readfirstlane_b32") return false;
  const Slot result = lowering.scalarDestination(lowering.operand(0));
  const Slot source = lowering.vectorSlot(lowering.operand(1));
  lowering.emit([=](Wave& wave) {
    const u64 exec = wave.exec();
    wave.file[result] = wave.file[source + (exec == 0 ? 0 : __builtin_ctzll(exec))];
  });
  return true;
}

}  // namespace gcnkit::emu
