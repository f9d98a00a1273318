#pragma once

#include <span>

#include "emu/checks/races/epoch.h"
#include "emu/checks/races/load_roles.h"

namespace gcnkit::emu::checks {

// The order that flags and locks give to an epoch's accesses. When a wave polls a word, or an atomic returns
// it, all that the word's writers did before they wrote it comes before all that the wave does next.
class FlagOrder {
 public:
  // The first ones are folded, and lose their order among themselves. The others are in order.
  FlagOrder(std::span<const Footprint> footprints, std::size_t folded, LoadRoles& roles);

  // Both must lie in the span. In doubt about a folded one, this is true.
  bool precedes(const Footprint& earlier, const Footprint& later) const {
    return earlier.actor.time <= seen_[&later - footprints_.data()][earlier.actor.wave];
  }

 private:
  using Clock = std::array<u64, kMaxWaves>;  // of each wave, the time of the latest access that came before

  // Returns whether the clock has moved.
  bool acquire(Clock& clock, const Footprint& reader, std::size_t writers) const;

  std::span<const Footprint> footprints_;
  std::vector<Clock> seen_;  // by each footprint
};

}  // namespace gcnkit::emu::checks
