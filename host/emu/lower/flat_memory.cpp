#include "emu/access/transfer.h"
#include "emu/lower/memory.h"

namespace gcnkit::emu {
namespace {

// Each lane has a 64-bit address. Lanes that share a high dword, which is nearly always all, go together.
void transferWide(Wave& wave, const Transfer& transfer, Slot address, i64 offset) {
  const u32* high = wave.file + address + kRow;
  for (u64 remaining = wave.exec(); remaining != 0;) {
    const u32 top = high[__builtin_ctzll(remaining)];
    const u64 lanes = remaining & lanesWhere(wave, high, [=](Chunk tops) { return tops == top; });
    transfer.toGlobal(wave, {(u64{top} << 32) + offset, wave.file + address, lanes});
    remaining &= ~lanes;
  }
}

}  // namespace

void lowerFlatMemory(Lowering& lowering, const isa::MemoryAccess& access) {
  const bool loads = access.direction == isa::Direction::Load;
  const isa::Operand& addressOperand = lowering.operand(loads ? 1 : 0);
  const Slot address = lowering.vectorSlot(addressOperand);
  const Transfer transfer =
      makeTransfer(lowering, access, lowering.vectorSlot(lowering.operand(loads ? 0 : 1)));
  const i64 offset = lowering.number("offset");
  if (addressOperand.count == 2) {
    lowering.emit([=](Wave& wave) { transferWide(wave, transfer, address, offset); });
    return;
  }
  const Slot base = lowering.scalarSource(lowering.operand(2)).slot;
  lowering.emit([=](Wave& wave) {
    transfer.toGlobal(wave, {wave.read64(base) + offset, wave.file + address, wave.exec()});
  });
}

}  // namespace gcnkit::emu
