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

// Among the accesses that reach these zones, of which one at least is not yet examined.
Verdict findRaces(const Epoch& epoch, u64 zones, LoadRoles& roles);

}  // namespace gcnkit::emu::checks
