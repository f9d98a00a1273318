#pragma once

#include <functional>

#include "emu/compiled/native/host_writer.h"
#include "emu/compiled/native/tile_loads.h"
#include "emu/compiled/native/writer.h"

namespace gcnkit::emu::native {

// How one block is written.
struct Plan {
  Effort effort = Effort::Plain;
  bool copiedForFullExec = false;
  bool mayStream = false;
  const std::set<Slot>* keptRows = nullptr;   // the registers that loops store; null for all
  std::optional<std::set<Slot>> neededLater;  // the registers that later blocks need, if that is known
  const Guesses* guesses = nullptr;
};

// Writes the function of one block. What crosses lanes, reaches memory or has no description is a call of the
// interpreter's step, unless there is a short cut.
class FunctionWriter : public HostWriter {
 public:
  FunctionWriter(Source& source, const Translation& translation, const TranslatedBlock& block, Plan plan);

  WrittenBlock write();
  // The rows whose values it has taken from outside a loop.
  const std::set<Slot>& rowsRead() const { return rowsRead_; }

 private:
  void readsEarlierValue(Slot row) override { rowsRead_.insert(row); }
  bool isStored(Slot row) const override;
  std::string placeLoop(std::string loop) override;
  std::string other(const Operation& operation, const LoweredInstruction& at) override;

  bool tuned() const { return plan_.effort == Effort::Tuned; }
  NamedText named(std::string_view head, std::string_view kind, std::string_view rest) const;
  std::string forGang(std::span<const Piece> pieces);
  std::string inTurns(std::span<const Piece> pieces);
  std::string repeating(std::span<const Piece> pieces);
  // What `write` gives for any EXEC, and for a full one if that is planned.
  std::string byExec(std::span<const Piece> pieces, const std::function<std::string(bool)>& write);
  std::string hasFullExec() const;
  void readsOperands(const isa::Instruction& instruction);
  std::size_t addCall(const Operation& operation);

  // The rest is in short_cuts.cpp. A stretch is a run of pieces that a wave does without waiting for memory.
  bool isInStretch(Piece piece) const;
  std::size_t lengthOfStretch(std::span<const Piece> pieces) const;
  std::string inStretch(Piece piece);
  std::string shuffle(const op::Gather& gather) const;
  std::string gangAccess(Piece piece);

  bool isTileLoad(const Operation& operation) const;
  bool addToLoop(const Operation& operation) override;
  void loopClosed() override { tileLoads_.loopClosed(); }

  const Translation& translation_;
  const TranslatedBlock& block_;
  Plan plan_;
  WrittenBlock result_;
  std::set<Slot> rowsRead_;
  TileLoads tileLoads_;  // of the stretch that is being written
  bool readsBroadcasts_ = false;
};

}  // namespace gcnkit::emu::native
