#pragma once

#include <map>
#include <string>

#include "emu/compiled/sources.h"
#include "emu/compiled/translation.h"
#include "isa/definition.h"

namespace gcnkit::emu {

// Writes a block as C++, for both engines. Scalars are the array `s`. Each run of operations that keep to
// their own lanes becomes one loop over the thread's lanes, in which registers and lane masks are local
// values. Scalar operations among them go before the loop. An engine writes the other operations.
class BlockWriter {
 public:
  // The headers of the functions that blocks call are added to `source`.
  BlockWriter(Source& source, unsigned waveSize) : source_(source), waveSize_(waveSize) {}
  BlockWriter(const BlockWriter&) = delete;
  BlockWriter& operator=(const BlockWriter&) = delete;
  virtual ~BlockWriter() = default;

  // With `fullExec`, the text may be run only when all lanes are active. It starts and ends in `mode`.
  std::string write(std::span<const Piece> pieces, bool fullExec, HostFloatMode mode = {});
  std::string write(const TranslatedBlock& block, bool fullExec) { return write(block.pieces(), fullExec); }

 protected:
  // Each of these gives text. Lane `i` of a row, to read and to assign:
  virtual std::string rowToRead(Slot row) = 0;
  virtual std::string rowToWrite(Slot row) = 0;
  // A loop needs what the row held before it.
  virtual void readsEarlierValue(Slot) {}
  virtual bool isStored(Slot) const { return true; }
  virtual std::string placeLoop(std::string loop) { return loop; }
  // For a loop that holds this many values at once.
  virtual std::string loopPragma(unsigned values) = 0;
  virtual std::string changeFloatMode(HostFloatMode mode, const LoweredInstruction& at) = 0;
  // What calls a definition that needs this mode.
  virtual std::string applierFor(const isa::Definition&, HostFloatMode) { return "apply"; }
  // All earlier operations have taken effect.
  virtual std::string other(const Operation& operation, const LoweredInstruction& at) = 0;

  // An engine may take an access into the open loop, with the functions below, and then returns true.
  virtual bool addToLoop(const Operation&) { return false; }
  virtual void loopClosed() {}

  // A mask is the name of a bool in the loop, or empty for all lanes.
  std::string laneMask(Slot slot);
  std::string define(std::string_view type, std::string_view value, bool inLoop = true);
  std::string read(Slot slot, const std::string& mask, bool mayFold = true);
  void assign(Slot slot, std::string value, const std::string& mask);
  // Closes the loop if it has yet to write any of these.
  void needScalars(Slot first, unsigned count);
  // The value is read from memory where it is first used, and only there.
  void assignLoad(Slot slot, std::string value, const std::string& mask);
  void addBeforeLoop(std::string_view text) { text_ += text; }
  void addInLoop(std::string text) { loop_.push_back(std::move(text)); }

  std::string scalarDword(Scalar value, unsigned dword = 0) const;
  std::string maskAt(Slot slot) const;
  std::string isTaken(const op::Branch& branch) const;
  bool hasAllLanes(Slot slot) const { return slot == kAllLanesSlot || (slot == isa::kExec && fullExec_); }
  bool endsWithLine(std::string_view line) const;
  Source& source() const { return source_; }

 private:
  // A row in the open loop: `value` in the lanes of `mask`, and elsewhere `rest`, or else what it held.
  struct Row {
    std::string value;
    std::string mask;  // empty for all lanes
    std::string rest;
    bool uniform = false;                  // its value is known before the loop
    bool unread = false;                   // its value is an expression that loads
    std::optional<std::size_t> lastWrite;  // a statement of the loop
    std::size_t firstUse = 0;
    std::size_t lastUse = 0;
  };

  void add(const Operation& operation, const LoweredInstruction& at);
  void addLanes(const op::Lanes& lanes, const isa::Definition& function, const LoweredInstruction& at);
  void addScalar(const ScalarOperands& operands, const isa::Definition& function);
  void addBroadcast(const op::Broadcast& broadcast);
  std::string argument(const isa::Definition& function, unsigned index, LaneArgument from,
                       const std::string& mask);

  std::string maskOf(Slot slot);
  Row& use(Slot slot);
  std::string whole(Slot slot, const Row& row);
  std::string defineWhole(Slot slot, const Row& row);
  void forgetMasks(Slot first, unsigned count);
  void useFloatMode(HostFloatMode mode, const LoweredInstruction& at);
  unsigned mostValuesHeld() const;
  void closeLoop();

  Source& source_;
  unsigned waveSize_;
  std::string text_;
  unsigned names_ = 0;
  bool fullExec_ = false;
  HostFloatMode mode_;
  bool loopNeedsMode_ = false;
  std::vector<std::string> loop_;
  std::map<Slot, Row> rows_;
  std::map<Slot, std::string> masks_;  // each lane's bit
  std::map<Slot, std::string> flags_;  // the masks that the loop writes
};

}  // namespace gcnkit::emu
