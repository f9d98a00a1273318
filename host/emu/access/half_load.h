#pragma once

#include "emu/dispatch.h"
#include "emu/lanes.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {

// Ends a d16 load, in the active lanes. With SRAM ECC, which is on unless the code object is built for
// sramecc-, a load writes whole registers, so the other half becomes zero.
inline void writeHalf(Wave& wave, u32* to, const u32* values, isa::Half half) {
  const Dispatch& dispatch = wave.group->dispatch();
  const bool ecc = dispatch.target.has(Feature::Sramecc) && dispatch.object.targetId().sramecc.value_or(true);
  const unsigned shift = half == isa::Half::High ? 16 : 0;
  const u32 kept = ecc ? 0 : 0xffff0000 >> shift;
  const u64 lanes = wave.exec();
  for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
    const Chunk merged = (loadChunk(values + first) & 0xffff) << shift | (loadChunk(to + first) & kept);
    storeChunk(to + first, blend(testsOf(lanes, first), merged, to + first));
  }
}

}  // namespace gcnkit::emu
