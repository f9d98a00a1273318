#include "emu/lower/families.h"
#include "emu/program.h"

namespace gcnkit::emu {

bool lowerSpecialRegisters(Lowering& lowering) {
  const bool denormals = lowering.name() == "s_denorm_mode";
  if (!denormals && lowering.name() != "s_round_mode") return false;
  const unsigned offset = denormals ? 4 : 0;
  const u32 mode = (lowering.setting.mode & ~(0xfU << offset)) | (lowering.instruction.immediate16() & 0xfU)
                                                                     << offset;
  lowering.emitExit([mode, next = lowering.link(lowering.instruction.nextAddress())](Wave& wave) {
    wave.mode = mode;
    return next->follow(wave);
  });
  return true;
}

}  // namespace gcnkit::emu
