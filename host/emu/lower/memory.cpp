#include "emu/lower/memory.h"

#include "emu/lower/families.h"

namespace gcnkit::emu {

bool lowerMemory(Lowering& lowering) {
  const std::optional<isa::MemoryAccess> access = isa::findMemoryAccess(lowering.instruction);
  if (!access) return lowering.name() == "ds_nop";
  // Cache policies change nothing here: the emulator has no caches.
  lowering.ignore({"glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "nv", "th", "scope", "lds"});
  if (lowering.flag("gds")) lowering.refuse("GDS is not modelled");
  switch (access->space) {
    case isa::Space::Scalar:
    case isa::Space::ScalarScratch:
    case isa::Space::ScalarBuffer: lowerScalarMemory(lowering, *access); break;
    case isa::Space::Buffer: lowerBufferMemory(lowering, *access); break;
    case isa::Space::Global:
    case isa::Space::Flat:
    case isa::Space::Scratch: lowerFlatMemory(lowering, *access); break;
    case isa::Space::Lds: lowerLdsMemory(lowering, *access); break;
  }
  return true;
}

}  // namespace gcnkit::emu
