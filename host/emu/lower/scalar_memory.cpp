#include "emu/access/bounds.h"
#include "emu/lower/memory.h"

namespace gcnkit::emu {
namespace {

// Compilers widen a scalar load past the end of its object, as far as this boundary.
constexpr u64 kWideningBoundary = 16;

struct ScalarLoad {
  const isa::Instruction* instruction;
  i64 immediate;
  Slot result;
  Slot base;
  Slot offset;
  u8 bytes;
  u8 site;

  void operator()(Wave& wave) const {
    const u64 address = (wave.read64(base) + immediate + wave.file[offset]) & ~u64{3};
    const u64 lastLine = (address + bytes - 1) & ~(kWideningBoundary - 1);
    if (!isAllocated(wave, site, address, lastLine > address ? lastLine - address + 1 : 1)) {
      failOutOfBounds(wave, *instruction, kNoLane, address, bytes);
    }
    std::memcpy(wave.file + result, reinterpret_cast<const void*>(address), bytes);
  }
};

}  // namespace

void lowerScalarMemory(Lowering& lowering, const isa::MemoryAccess& access) {
  if (access.space != isa::Space::Scalar || access.direction != isa::Direction::Load || access.bytes < 4) {
    lowering.refuse("the emulator does not model " + lowering.instruction.mnemonic);
  }
  const isa::Operand& offset = lowering.operand(2);
  lowering.emit(ScalarLoad{.instruction = &lowering.instruction,
                           .immediate = offset.integer + lowering.number("offset"),
                           .result = lowering.scalarDestination(lowering.operand(0)),
                           .base = lowering.scalarSource(lowering.operand(1)).slot,
                           .offset = lowering.scalarSource(offset).slot,
                           .bytes = access.bytes,
                           .site = static_cast<u8>(lowering.accessSite())});
}

}  // namespace gcnkit::emu
