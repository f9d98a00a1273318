#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "emu/wave.h"

namespace gcnkit::emu {

class Dispatch;
struct Fault;
namespace checks {
class GroupChecks;
}

// The waves of one workgroup, taking turns on one host thread, alone or in gangs. An object serves many
// groups in turn.
class Workgroup {
 public:
  enum class Status {
    Running,
    Stalled,  // it repeats itself, until another group changes memory
    Finished,
  };

  explicit Workgroup(Dispatch& dispatch);
  ~Workgroup();

  // `expectStall` starts the search for a repeating state early.
  void start(u64 index, bool expectStall);
  // Gives each wave a turn. Throws Fault.
  Status advance();
  // Why a stalled group can never finish.
  Fault stallFault() const;

  Dispatch& dispatch() const { return dispatch_; }
  u64 index() const { return index_; }
  const std::array<u32, 3>& id() const { return id_; }
  const std::array<u32, 3>& size() const { return size_; }
  unsigned waveCount() const { return waves_.size(); }
  u64 executed() const { return executed_; }
  // Instructions that the group has run, up to the running wave's current block.
  u64 clock(const Wave& running) const { return executed_ + (turn_ - running.fuel); }
  unsigned liveWaves() const { return __builtin_popcount(live_); }
  unsigned signalledWaves() const { return __builtin_popcount(signalled_); }
  std::string describe() const;
  std::string describe(const Wave& wave) const;

  // s_barrier is a signal and then a wait. Returns whether this wave is the first to signal.
  bool signalBarrier(const Wave& wave);
  void waitAtBarrier(Wave& wave);
  // Instructions that a wave has run without paying fuel for them.
  void countBeyondTurn(Wave& wave, u64 instructions) {
    wave.executed += instructions;
    executed_ += instructions;
  }

 private:
  struct Storage;

  void moveToCompiledCode();
  Status giveTurns();
  void startWave(unsigned index);
  Wave& waveAt(unsigned index) const;
  unsigned largestGang() const;
  u32 gangOf(u32 candidates, unsigned most);
  i64 runGang(u32 members, i64 instructions);
  void takeTurn(u32 members, i64 instructions);
  void completeBarrierIfDue();
  bool repeatsForever();
  Fault endlessFault(std::string message, std::string fix) const;

  Dispatch& dispatch_;
  const Block* entry_;
  std::span<const Slot> seenChunks_;  // by the compiled code
  const void* compiled_ = nullptr;    // the code that it and the waves have moved to
  u64 index_ = 0;
  std::array<u32, 3> id_{};
  std::array<u32, 3> size_{};
  std::vector<u32> lds_;
  std::unique_ptr<checks::GroupChecks> checks_;  // may be null

  // A wave has storage only from its first turn to its end, so groups with no barrier stay in the cache.
  std::unique_ptr<Storage[]> storage_;
  std::vector<Storage*> waves_;
  std::vector<Storage*> spare_;
  // A bit for each wave.
  u32 live_ = 0;
  u32 signalled_ = 0;
  u32 barrierPassed_ = 0;  // the barrier completed after these signalled, and they have not waited since

  u64 barriers_ = 0;  // completed
  u64 executed_ = 0;
  i64 turn_ = 0;  // the fuel that the running wave was given
  u64 nextSearch_ = 0;
};

}  // namespace gcnkit::emu
