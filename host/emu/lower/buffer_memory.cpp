#include "emu/access/buffer.h"
#include "emu/lower/memory.h"
#include "isa/buffer_format.h"

namespace gcnkit::emu {
namespace {

void emitFormatted(Lowering& lowering, const isa::MemoryAccess& access, const BufferAddress& address,
                   Slot registers) {
  const Generation generation = lowering.target.generation;
  const bool typed = access.form == isa::Form::Typed;
  if (typed) lowering.ignore({"format"});
  const bool d16 = access.half != isa::Half::Whole;
  const FormatUse use{
      .components = access.components,
      .d16 = d16,
      .high = access.half == isa::Half::High,
      .pairs = d16 && generation > Generation::Gfx8,
      .typed = typed,
      .format = typed ? isa::formatOfInstruction(generation, lowering.instruction) : isa::BufferFormat{}};
  const bool loads = access.direction == isa::Direction::Load;
  const FormattedAccess formatted{address, makeTransfer(lowering, access, lowering.temporaryRows(4)),
                                  loads ? lowering.temporaryRows(4) : registers, use};
  emitAs(lowering, formatted, formatted);
  if (!loads) return;
  const unsigned whole = use.pairs ? use.components / 2 : use.components;
  lowering.emitCopy(registers, {formatted.values}, whole);
  if (whole != use.registers())
    emitHalfLoad(lowering, registers + whole * kRow, formatted.values + whole * kRow, access.half);
}

}  // namespace

void lowerBufferMemory(Lowering& lowering, const isa::MemoryAccess& access) {
  // TFE adds a status register, for textures that are partly resident.
  if (lowering.flag("tfe")) lowering.refuse("its modifier tfe is not modelled");
  const bool indexed = lowering.flag("idxen");
  const bool offset = lowering.flag("offen");
  const Slot rows = indexed || offset ? rowsOf(lowering, access.address) : 0;
  const BufferAddress address{.scalarOffset = scalarOrZero(lowering, access.scalarOffset),
                              .immediate = static_cast<u32>(lowering.number("offset")),
                              .resource = scalarOrZero(lowering, access.base).slot,
                              .index = static_cast<Slot>(indexed ? rows : 0),
                              .offset = static_cast<Slot>(offset ? rows + (indexed ? kRow : 0) : 0),
                              .generation = lowering.target.generation,
                              .formatted = access.components != 0};
  if (address.formatted && access.form != isa::Form::WithLds)
    return emitFormatted(lowering, access, address, lowering.vectorSlot(lowering.operand(0)));

  const Transfer transfer = beginTransfer(lowering, access);
  if (address.formatted) {
    emitFormatted(lowering, access, address, transfer.data);
  } else {
    emitAs(lowering, op::BufferAccess{transfer, address}, [=](Wave& wave) { address.run(wave, transfer); });
  }
  finishTransfer(lowering, access, transfer);
}

}  // namespace gcnkit::emu
