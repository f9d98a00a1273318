#include "emu/lower/memory.h"

#include "emu/lower/families.h"

namespace gcnkit::emu {

bool lowerMemory(Lowering& lowering) {
  const std::optional<isa::MemoryAccess> access = isa::findMemoryAccess(lowering.name());
  if (!access) return false;
  // Cache policies change nothing here: the emulator has no caches.
  lowering.ignore({"glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "th", "scope"});
  switch (access->space) {
    case isa::Space::Scalar:
    case isa::Space::ScalarBuffer: lowerScalarMemory(lowering, *access); break;
    case isa::Space::Buffer: lowerBufferMemory(lowering, *access); break;
    case isa::Space::Global:
    case isa::Space::Flat: lowerFlatMemory(lowering, *access); break;
  }
  return true;
}

}  // namespace gcnkit::emu
