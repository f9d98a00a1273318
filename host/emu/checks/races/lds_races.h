#pragma once

#include <unordered_map>

#include "emu/checks/races/find_races.h"

namespace gcnkit::emu::checks {

// Logs a workgroup's accesses to LDS, and looks for races among those of each epoch once it is over. So the
// order in which the waves ran makes no difference.
class LdsRaces {
 public:
  explicit LdsRaces(const Workgroup& group) : group_(group) {}

  void start(unsigned waves);
  void startWave(unsigned wave, const Counts& counts) { counts_[wave] = &counts; }
  bool hasRoom(const Wave& wave) {
    const Epoch& epoch = stageOf(wave.indexInGroup).epoch;
    return epoch.hasRoom() && !epoch.isFull();
  }
  void makeRoom(const Wave& wave);
  // There must be room. `queue` is the one in which the access waits to finish.
  [[gnu::always_inline]] void add(const Wave& wave, const Counts& counts, const Transfer& transfer,
                                  const LdsPlaces& places, Queue queue) {
    const unsigned index = wave.indexInGroup;
    Stage& stage = stageOf(index);
    if (queue == kLoadQueue) stage.hasDirectLoads = true;
    stage.epoch.add({.instruction = transfer.instruction,
                     .time = ++time_,
                     .wave = static_cast<u8>(index),
                     .direction = transfer.direction,
                     .returns = transfer.returned != 0,
                     .queue = queue},
                    places, counts.issued[queue], wave.file + transfer.data, wave.size);
  }
  void signalled(const Wave& wave);
  void passedBarrier(unsigned wave) {
    if ((ahead_ >> wave & 1) != 0) closeOldest();
    ahead_ |= 1U << wave;
    if ((live_ & ~ahead_) == 0) closeOldest();
  }
  void ended(unsigned wave);
  // When the group has ended or been stopped.
  void finish();

 private:
  struct Signal {
    Counts counts;
    const isa::Instruction* barrier;
  };
  struct Stage {
    Epoch epoch;
    u32 signalled = 0;
    bool hasDirectLoads = false;
    std::array<Signal, kMaxWaves> signals;

    void clear() {
      epoch.clear();
      signalled = 0;
      hasDirectLoads = false;
    }
  };

  Stage& stageOf(unsigned wave) { return stages_[oldest_ ^ (ahead_ >> wave & 1)]; }
  void fold(Stage& stage, const Wave& wave);
  void closeOldest();
  void carryUnfinished(const Stage& from, Stage& to) const;
  void examine(const Epoch& epoch);

  const Workgroup& group_;
  // With split barriers, some waves may be in the next epoch while others have signalled but not yet waited.
  std::array<Stage, 2> stages_;
  unsigned oldest_ = 0;
  // A bit for each wave.
  u32 live_ = 0;
  u32 ahead_ = 0;
  std::array<const Counts*, kMaxWaves> counts_{};  // of the live waves that have started
  u64 time_ = 0;
  // Loops and workgroups repeat their accesses, so each pattern is examined once. The key is its hash.
  std::unordered_map<u64, std::vector<Race>> known_;
};

}  // namespace gcnkit::emu::checks
