#pragma once

#include "emu/checks/races/epoch.h"
#include "emu/checks/races/load_roles.h"

namespace gcnkit::emu::checks {

struct Race {
  Actor reported;
  Actor other;
  u32 address;
  bool sameValue;  // either order leaves the same result
};

struct Verdict {
  std::vector<Race> races;  // at most one for each reported instruction and severity
  bool alwaysHolds = true;  // for the same accesses, in any order and with any values
};

// Whether two waves reach a byte in ways that conflict, given the summary of the epoch's log.
bool anyConflict(const Epoch& epoch, std::span<const Footprint> summary);
// Among the accesses that reach these zones, of which one at least is not yet examined.
Verdict findRaces(const Epoch& epoch, Zones zones, u64 contestedZones, LoadRoles& roles);

}  // namespace gcnkit::emu::checks
