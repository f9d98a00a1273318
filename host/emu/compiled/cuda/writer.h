#pragma once

#include <functional>

#include "emu/compiled/block_writer.h"

namespace gcnkit::emu {

class Dispatch;

// A memory instruction that has a compiled::Window.
struct WindowUse {
  unsigned bytes;
  bool writes;
  bool widens;  // a scalar load
};

struct CudaSource {
  std::string text;                // it needs kQuickOnly and kGroupSize before it
  std::vector<WindowUse> windows;  // the first is always empty
  unsigned stagedBytes = 0;        // of shared memory for each wave
  bool roundsOtherwise = false;    // than to nearest
  bool mayBeQuick = true;          // false if its accesses are likely to miss their windows
  std::optional<u64> unsupported;  // an instruction at which the card gives up, if there is any
};

// What has been found by running a kernel, and could not be read from its code.
struct Discoveries {
  std::set<u64> jumpTargets;
  std::set<u32> modes;

  std::size_t size() const { return jumpTargets.size() + modes.size(); }
};

// The kernel as CUDA C++, for blocks of at most this many threads. Throws Untranslatable.
CudaSource cudaSourceOf(const Dispatch& dispatch, unsigned threads, const Discoveries& discoveries);

// The whole kernel is one function. Blocks are joined by gotos, and each row is a local variable.
class CudaWriter : public BlockWriter {
 public:
  CudaWriter(Source& source, const Dispatch& dispatch, const Translation& translation);

  CudaSource writeKernel(unsigned threads);

 private:
  std::string rowToRead(Slot slot) override { return row(slot) + "[i]"; }
  std::string rowToWrite(Slot slot) override { return rowToRead(slot); }
  std::string loopPragma(unsigned) override { return "unroll"; }
  std::string changeFloatMode(HostFloatMode, const LoweredInstruction&) override { return {}; }
  std::string applierFor(const isa::Definition& function, HostFloatMode mode) override;
  std::string other(const Operation& operation, const LoweredInstruction& at) override;

  std::string row(Slot slot);
  std::string rowOrZero(Slot slot) { return slot == 0 ? "0" : rowToRead(slot); }
  std::string words(Slot first, unsigned count);
  std::string assignRows(Slot first, unsigned count, std::string_view from);
  // One or two, from a 64-bit value.
  static std::string assignScalars(Slot first, unsigned count, std::string_view value);
  std::string scalarPair(Scalar value) const;
  static std::string eachLane(std::string_view body);
  // The name of an array of constants on the card.
  std::string table(std::string_view type, std::string_view entries);
  // Ends the wave, for the reason that has this name in compiled::Stop.
  std::string stop(std::string_view why, std::string_view detail = "0") const;
  // For an operation that the card can never run.
  std::string giveUp();
  std::string goTo(CodePoint point) const;
  void survey(const TranslatedBlock& block);
  bool writesExec(const isa::Instruction& instruction) const;
  std::string blockText(const TranslatedBlock& block, bool fullExec);
  std::string startOfKernel(unsigned threads) const;

  template <class Other>
  std::string text(const Other&) {
    return giveUp();
  }
  std::string text(const op::Advice&) { return {}; }
  std::string text(const op::WavePlace& place);
  std::string text(const op::Clock& clock);
  std::string text(const op::Fail&) { return stop("Error"); }
  std::string text(const op::FailIfSet& test);
  std::string text(const op::Sleep&);
  std::string text(const op::Fence&);
  std::string text(const op::Signal&);
  std::string text(const op::Barrier& barrier);
  std::string text(const op::SetMode& change);
  std::string text(const op::ComputeMode& change);
  std::string text(const op::End&);
  std::string text(const op::Goto& jump);
  std::string text(const op::Branch& branch);
  std::string text(const op::Jump& jump);
  std::string text(const op::ImageAddress& address);

  // In write_lanes.cpp
  std::string text(const op::ReadLane& read);
  std::string text(const op::WriteLane& write);
  std::string text(const op::Gather& gather);
  std::string text(const op::Scatter& scatter);
  std::string text(const op::IndexedRows& move);
  std::string text(const op::IndexedScalars& move);
  std::string text(const op::WholeWave& whole);
  std::string text(const op::Transpose& transpose);
  std::string text(const op::Unpack& unpack);
  std::string text(const op::MoveDoubles& move);
  std::string text(const op::Product& product);
  std::string eachIndexed(const op::Indexed& registers, Slot stride,
                          const std::function<std::string(std::string_view, Slot)>& use);

  // In write_memory.cpp
  std::string text(const op::GlobalAccess& access);
  std::string text(const op::WideAccess& access);
  std::string text(const op::ScratchAccess& access);
  std::string text(const op::LdsAccess& access);
  std::string text(const op::BufferAccess& access);
  std::string text(const FormattedAccess& access);
  std::string text(const op::ScalarLoad& load);
  std::string text(const op::ScalarWrite& write);
  std::string transfer(const Transfer& transfer, std::string_view kind, std::string_view address);
  std::string transfer(const Transfer& transfer, std::string_view kind, std::string_view address,
                       std::string_view lanes);
  std::string updates(const Transfer& transfer, std::string_view lanes);
  std::string bufferLane(const BufferAddress& address);
  bool transfersInLine(bool mayMiss) const;
  std::string site(std::optional<WindowUse> use);
  std::string_view scratch() const;
  std::string scratchBase() const;
  static bool isShared(isa::Space space) { return space != isa::Space::Lds && space != isa::Space::Scratch; }
  static bool waitsForOtherGroups(const isa::Instruction& instruction);

  const Dispatch& dispatch_;
  const Translation& translation_;
  const LoweredInstruction* at_ = nullptr;
  const Operation* operation_ = nullptr;
  CodePoint blockStart_{};
  unsigned blockCost_ = 0;  // in fuel
  bool streams_ = false;    // the block is a loop that stores, so each load must wait for the last pass
  bool communicates_ = false;
  bool readsClock_ = false;
  unsigned memoryInstructions_ = 0;
  std::vector<std::pair<u64, u64>> loops_;  // the addresses of their first and last instructions
  std::set<CodePoint> innerLoops_;
  std::map<const Operation*, std::size_t> windowOf_;
  std::set<Slot> rows_;
  std::map<std::string, std::string> tables_;  // names, by their definitions
  std::string tableText_;
  CudaSource result_{.windows = {WindowUse{}}};
};

}  // namespace gcnkit::emu
