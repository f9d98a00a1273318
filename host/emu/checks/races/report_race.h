#pragma once

#include <string>

#include "emu/checks/races/find_races.h"

namespace gcnkit::emu::checks {

void reportRace(const Workgroup& group, const Race& race);

// "reads", "writes" or "updates".
const char* verbOf(isa::Direction direction);
// The instruction that leaves at most so many of the queue's operations in flight.
std::string spellWait(const Target& target, Queue queue, i64 inFlight);

}  // namespace gcnkit::emu::checks
