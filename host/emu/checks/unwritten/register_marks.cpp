#include "emu/checks/unwritten/register_marks.h"

#include "emu/entry_state.h"

namespace gcnkit::emu::checks {

RegisterMarks::RegisterMarks(const KernelDescriptor& descriptor)
    : rowCount_(descriptor.agprs != 0 ? isa::kFirstAgpr - isa::kFirstVgpr + descriptor.agprs
                                      : descriptor.vgprs),
      rows_(std::make_unique_for_overwrite<Marks[]>(rowCount_)) {}

UnitSet RegisterMarks::unsetAtEntry(const Wave& wave, const KernelDescriptor& descriptor) {
  UnitSet unset = noneUnset();
  const auto addJunk = [&](unsigned first, unsigned count) {
    for (unsigned index = first; index < first + count; ++index) {
      if (wave.file[slotOf(index)] == kJunk) addUnits(unset, index);
    }
  };
  // Not FLAT_SCRATCH, which gfx10 sets with s_setreg, and whose use is checked anyway.
  addJunk(0, isa::kM0 + 1);
  addJunk(isa::kFirstVgpr, descriptor.vgprs);
  addJunk(isa::kFirstAgpr, descriptor.agprs);
  addUnits(unset, isa::kScc);
  return unset;
}

Origin RegisterMarks::originOf(unsigned index) const {
  if (!recorded_[index]) return {.where = index};
  return index < isa::kFirstVgpr ? scalarOrigins_[index] : rows_[index - isa::kFirstVgpr].origin();
}

void RegisterMarks::setScalar(unsigned index, u32 bits, const Origin& origin) {
  const unsigned unit = unitOf(index);
  marked[unit / 64] = (marked[unit / 64] & ~(u64{1} << unit % 64)) | u64{bits != 0} << unit % 64;
  recorded_[index] = true;
  scalars_[index] = bits;
  scalarOrigins_[index] = origin;
}

}  // namespace gcnkit::emu::checks
