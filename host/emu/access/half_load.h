#pragma once

#include "emu/dispatch.h"
#include "emu/lanes.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {

// It is on unless the code object is built for sramecc-. A load then writes whole registers, so the half that
// a d16 load does not fill becomes zero.
inline bool hasSramEcc(const TargetId& id) {
  return id.target->has(Feature::Sramecc) && id.sramecc.value_or(true);
}

// Ends a d16 load, in the active lanes.
inline void writeHalf(Wave& wave, u32* to, const u32* values, isa::Half half) {
  const bool ecc = hasSramEcc(wave.group->dispatch().object.targetId());
  const unsigned shift = half == isa::Half::High ? 16 : 0;
  const u32 kept = ecc ? 0 : 0xffff0000 >> shift;
  const u64 lanes = wave.exec();
  for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
    const Chunk merged = (loadChunk(values + first) & 0xffff) << shift | (loadChunk(to + first) & kept);
    storeChunk(to + first, blend(testsOf(lanes, first), merged, to + first));
  }
}

}  // namespace gcnkit::emu
