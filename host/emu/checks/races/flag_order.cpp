#include "emu/checks/races/flag_order.h"

namespace gcnkit::emu::checks {

FlagOrder::FlagOrder(std::span<const Footprint> footprints, std::size_t folded, LoadRoles& roles)
    : footprints_(footprints), seen_(footprints.size()) {
  const auto acquires = [&](const Footprint& footprint) {
    const Actor& actor = footprint.actor;
    return actor.returns || (actor.reads() && roles.of(actor.instruction->address).polls(footprint.uniform));
  };
  std::vector<Clock> clocks(kMaxWaves);
  for (bool moved = true; std::exchange(moved, false);) {
    for (std::size_t index = 0; index < folded; ++index) {
      const Actor& actor = footprints[index].actor;
      if (acquires(footprints[index])) moved |= acquire(clocks[actor.wave], footprints[index], folded);
    }
    for (std::size_t index = 0; index < folded; ++index) seen_[index] = clocks[footprints[index].actor.wave];
  }
  for (std::size_t index = folded; index < footprints.size(); ++index) {
    const Actor& actor = footprints[index].actor;
    if (acquires(footprints[index])) acquire(clocks[actor.wave], footprints[index], index);
    seen_[index] = clocks[actor.wave];
  }
}

bool FlagOrder::acquire(Clock& clock, const Footprint& reader, std::size_t writers) const {
  const Clock before = clock;
  for (std::size_t index = writers; index-- > 0;) {
    const Footprint& writer = footprints_[index];
    const Actor& actor = writer.actor;
    if (actor.direction == isa::Direction::Load || actor.wave == reader.actor.wave ||
        actor.time > reader.lastTime || (!actor.examined && writer.lastTime <= clock[actor.wave]) ||
        !writer.bytes.firstShared(reader.bytes)) {
      continue;
    }
    for (unsigned wave = 0; wave < kMaxWaves; ++wave) clock[wave] = std::max(clock[wave], seen_[index][wave]);
    clock[actor.wave] = std::max(clock[actor.wave], writer.lastTime);
  }
  return clock != before;
}

}  // namespace gcnkit::emu::checks
