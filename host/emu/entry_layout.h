#pragma once

#include "isa/types.h"

namespace gcnkit::emu {

// What a card leaves in registers, LDS and scratch is not zero, so neither is ours. As a float this is a NaN.
inline constexpr u32 kJunk = 0x7fdead7f;

// Where a kernel wants the numbers of its group, wave and work-items. Freestanding: compiled kernels use it
// too.
struct EntryLayout {
  unsigned userSgprs;
  unsigned ttmp;  // the first of them, if the group's numbers go there, and otherwise 0
  bool workgroupId[3];
  bool workgroupInfo;
  bool infoHasWaveIndex;
  bool packedIds;
  unsigned idDimensions;

  // Returns the first SGPR after those that it set.
  [[gnu::always_inline]] unsigned setSystemSgprs(u32* scalars, const u32* id, u32 wave, u32 waves) const {
    unsigned next = userSgprs;
    if (ttmp != 0) {
      const bool hasYz = workgroupId[1] || workgroupId[2];
      if (hasYz) scalars[ttmp + 7] = id[2] << 16 | (id[1] & 0xffff);
      scalars[ttmp + 8] = (hasYz ? 1U << 30 : 0) | wave << 25;
      scalars[ttmp + 9] = id[0];
    } else {
      if (workgroupId[0]) scalars[next++] = id[0];
      if (workgroupId[1]) scalars[next++] = id[1];
      if (workgroupId[2]) scalars[next++] = id[2];
    }
    if (workgroupInfo)
      scalars[next++] = (wave == 0 ? 1U << 31 : 0) | (infoHasWaveIndex ? wave << 20 : 0) | waves;
    return next;
  }

  constexpr unsigned idVgprs() const { return packedIds ? 1 : idDimensions < 3 ? idDimensions : 3; }

  // From a work-item's number in its group, in ids[0], to the values of those VGPRs.
  template <class Lanes, class Divide>
  [[gnu::always_inline]] void findIds(Lanes (&ids)[3], const u32* groupSize, Divide divide) const {
    ids[1] = ids[2] = 0;
    if (groupSize[1] * groupSize[2] == 1) return;
    const Lanes row = divide(ids[0], groupSize[0]);
    ids[0] -= row * groupSize[0];
    ids[2] = divide(row, groupSize[1]);
    ids[1] = row - ids[2] * groupSize[1];
    if (packedIds && idDimensions > 1) ids[0] |= ids[1] << 10;
    if (packedIds && idDimensions > 2) ids[0] |= ids[2] << 20;
  }
};

}  // namespace gcnkit::emu
