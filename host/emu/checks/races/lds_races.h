#pragma once

#include <unordered_map>

#include "emu/checks/proof/proof.h"
#include "emu/checks/races/find_races.h"

namespace gcnkit::emu::checks {

// Logs a workgroup's accesses to LDS, and looks for races among those of each epoch once it is over. So the
// order in which the waves ran makes no difference.
class LdsRaces {
 public:
  LdsRaces(const Workgroup& group, u32 ldsBytes) : group_(group), zones_(ldsBytes), canvas_(ldsBytes) {}

  void start(unsigned waves, bool logs);
  void startWave(unsigned wave, const Counts& counts) { counts_[wave] = &counts; }
  // Where the wave's accesses go, if they need logging. Those that need no counting may go straight in, while
  // there is room.
  Epoch* logOf(unsigned wave) const { return logs_[wave]; }
  // `queue` is the one in which the access waits to finish.
  void add(const Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, u32 immediate,
           Extent extent, Queue queue);
  // In place of signalled(), for a wave that is proved to finish its accesses: what it may do in the epoch
  // after the barrier.
  void announce(unsigned wave, Directions next) {
    stageOf(wave).announced |= u64{next} << kMaxWaves | u64{1} << wave;
  }
  void signalled(const Wave& wave);
  void passedBarrier(unsigned wave) {
    if ((ahead_ >> wave & 1) != 0) closeOldest();
    ahead_ |= 1U << wave;
    logs_[wave] = &stages_[oldest_ ^ 1].epoch;
    if ((live_ & ~ahead_) == 0) closeOldest();
  }
  void ended(unsigned wave);
  // When the group has ended or been stopped.
  void finish();
  // Between two waves of the group, even if a flag made it harmless.
  bool foundConflict() const { return foundConflict_; }

 private:
  struct Signal {
    Counts counts;
    const isa::Instruction* barrier;
  };
  struct Stage {
    Epoch epoch;
    // A bit for each wave.
    u32 signalled = 0;
    u64 announced = 0;  // with all their Directions above
    bool hasDirectLoads = false;
    std::array<Signal, kMaxWaves> signals;

    void clear() {
      epoch.clear();
      announced = signalled = 0;
      hasDirectLoads = false;
    }
  };

  Stage& stageOf(unsigned wave) { return stages_[oldest_ ^ (ahead_ >> wave & 1)]; }
  void fold(Stage& stage, const Wave& wave);
  void closeOldest();
  void carryUnfinished(const Stage& from, Stage& to) const;
  void examine(const Epoch& epoch);

  const Workgroup& group_;
  Zones zones_;
  Canvas canvas_;
  // With split barriers, some waves may be in the next epoch while others have signalled but not yet waited.
  std::array<Stage, 2> stages_;
  unsigned oldest_ = 0;
  bool foundConflict_ = false;
  // A bit for each wave.
  u32 live_ = 0;
  u32 ahead_ = 0;
  std::array<const Counts*, kMaxWaves> counts_{};  // of the live waves that have started
  std::array<Epoch*, kMaxWaves> logs_{};
  // Loops and workgroups repeat their accesses, so each pattern is examined once. The key is its hash.
  std::unordered_map<u64, std::vector<Race>> known_;
  std::vector<u64> harmless_;  // the hashes of those with no conflict at all, each in the place that it picks
};

}  // namespace gcnkit::emu::checks
