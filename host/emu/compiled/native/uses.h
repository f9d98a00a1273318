#pragma once

#include "emu/compiled/translation.h"

// What operations read and write.
namespace gcnkit::emu::native {

// A plain load or store, which has a short cut.
struct Move {
  const Transfer* transfer;
  std::string_view header;
  std::string addresses;  // as an expression of a type in that header
  std::vector<Slot> addressSlots;

  bool stores() const { return transfer->direction == isa::Direction::Store; }
};
std::optional<Move> moveOf(const Operation& operation);

// Slots of rows and of scalars. A lane reads only its own part of a row.
struct Uses {
  std::vector<Slot> read;
  std::vector<Slot> written;
  Slot mask = kAllLanesSlot;  // the lanes that do so

  bool writesExec() const;
};
// Of arithmetic and of moves. Nothing for the rest.
std::optional<Uses> usesOf(const Operation& operation, unsigned waveSize);

inline bool isRow(Slot slot) { return slot >= kTemporaryRows; }
// The rows of all the VGPRs and AGPRs that it names.
std::vector<Slot> rowsNamedBy(const isa::Instruction& instruction);

// False if it may reach a register that no operand names, or code that has not been translated.
bool namesAllItReads(const Translation& translation);

// The slots whose values from before these pieces they may use, if they reach only the registers that they
// name.
std::set<Slot> slotsNeededBy(std::span<const Piece> pieces, unsigned waveSize);

// For CompiledCode::seenChunks.
std::vector<Slot> chunksSeenAtEntry(const Translation& translation);

}  // namespace gcnkit::emu::native
