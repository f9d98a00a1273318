#pragma once

#include <fmt/core.h>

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
  std::string text;                // it needs the constant kQuickOnly before it
  std::vector<WindowUse> windows;  // the first is always empty
  unsigned stagedBytes = 0;        // of shared memory for each wave
  std::optional<u64> unsupported;  // an instruction at which the card gives up, if there is any
};

// The kernel as CUDA C++, for blocks of at most this many threads. Throws Untranslatable.
CudaSource cudaSourceOf(const Dispatch& dispatch, unsigned threads, const std::set<u64>& jumpTargets);

// The whole kernel is one function. Blocks are joined by gotos, and each row is a local variable.
class CudaWriter : public BlockWriter {
 public:
  CudaWriter(Source& source, const Dispatch& dispatch, const Translation& translation);

  CudaSource writeKernel(unsigned threads);

 private:
  std::string rowToRead(Slot slot) override { return row(slot) + "[i]"; }
  std::string rowToWrite(Slot slot) override { return rowToRead(slot); }
  std::string loopPragma(unsigned) override { return "unroll"; }
  std::string changeFloatMode(HostFloatMode mode, const LoweredInstruction& at) override;
  std::string other(const Operation& operation, const LoweredInstruction& at) override;

  std::string row(Slot slot);
  std::string rowOrZero(Slot slot) { return slot == 0 ? "0" : rowToRead(slot); }
  std::string words(Slot first, unsigned count);
  std::string assignRows(Slot first, unsigned count, std::string_view from);
  std::string scalarPair(Scalar value) const;
  static std::string eachLane(std::string_view body);
  // The name of an array of constants on the card.
  std::string table(std::string_view type, std::string_view entries);
  std::string giveUp();
  // The same, for a path that a correct kernel never takes.
  std::string giveUpHere() const;
  std::string goTo(CodePoint point) const;
  std::string startOfKernel(unsigned threads) const;

  template <class Other>
  std::string text(const Other&) {
    return giveUp();
  }
  std::string text(const op::Advice&) { return {}; }
  std::string text(const op::Sleep&);
  std::string text(const op::Fence&);
  std::string text(const op::Signal&);
  std::string text(const op::Barrier& barrier);
  std::string text(const op::SetMode& change);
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
  std::string indexOf(const op::Indexed& registers);

  // In write_memory.cpp
  std::string text(const op::GlobalAccess& access);
  std::string text(const op::WideAccess& access);
  std::string text(const op::ScratchAccess& access);
  std::string text(const op::LdsAccess& access);
  std::string text(const op::BufferAccess& access);
  std::string text(const op::ScalarLoad& load);
  std::string transfer(const Transfer& transfer, std::string_view space, std::string_view arguments);
  std::string site(std::optional<WindowUse> use);
  std::string_view scratch() const;
  std::string scratchBase() const;
  static bool waitsForOtherGroups(const isa::Instruction& instruction);

  const Dispatch& dispatch_;
  const Translation& translation_;
  const LoweredInstruction* at_ = nullptr;
  const Operation* operation_ = nullptr;
  CodePoint blockStart_{};
  unsigned blockCost_ = 0;  // in fuel
  bool communicates_ = false;
  std::set<CodePoint> innerLoops_;  // each has a second copy, for when all lanes are active
  std::map<const Operation*, std::size_t> windowOf_;
  std::set<Slot> rows_;
  std::map<std::string, std::string> tables_;  // names, by their definitions
  std::string tableText_;
  CudaSource result_{.windows = {WindowUse{}}};
};

}  // namespace gcnkit::emu
