#include "emu/checks/races/epoch.h"

namespace gcnkit::emu::checks {

using isa::Direction;

void Epoch::restartLog() {
  logged_ = usedRows_ = 0;
  room_ = std::min(log_.size(), rows_.size() / kMostRowsOfAccess);
}

void Epoch::clear() {
  restartLog();
  limit_ = kBatch;
  if (!lookedUp_.empty()) {
    folded_.clear();
    foldedValues_.clear();
    lookedUp_.clear();
  }
  forEachLane(std::exchange(waves_, 0), [&](unsigned wave) { zones_[wave] = {}; });
}

void Epoch::grow() {
  constexpr std::size_t kAtFirst = 16;
  log_.resize(std::max(log_.size(), 2 * logged_ + kAtFirst));
  rows_.resize(std::max(rows_.size(), usedRows_ + kMostRowsOfAccess * (logged_ / 2 + kAtFirst)));
  room_ = std::min(log_.size(), logged_ + (rows_.size() - usedRows_) / kMostRowsOfAccess);
}

void Epoch::addFrom(const Epoch& other, const LoggedAccess& access, const Actor& actor, unsigned waveSize) {
  if (!hasRoom()) grow();
  add(actor, other.placesOf(access), access.number, other.dataOf(access), waveSize);
}

LdsPlaces Epoch::placesOf(const LoggedAccess& access) const {
  LdsPlaces places = access.places;
  places.offsets = rows_[access.offsetsRow].lanes;
  return places;
}

const u32* Epoch::dataOf(const LoggedAccess& access) const { return rows_[access.dataRow].lanes; }

void Epoch::fold(const std::array<Counts, kMaxWaves>& counts, std::span<const std::byte> lds,
                 unsigned waveSize) {
  lookedUp_.resize(kMaxWaves);
  Epoch pending;
  for (const LoggedAccess& access : log()) {
    Actor actor = access.actor;
    actor.examined = true;
    if (counts[actor.wave].isPending(actor.queue, access.number)) {
      pending.addFrom(*this, access, actor, waveSize);
      continue;
    }
    // Any race with such a load is also one with those that cover it. Lookups in a table soon end here.
    const bool lookup = actor.direction == Direction::Load && access.places.pattern == Pattern::Scattered &&
                        !access.places.isUniform();
    if (lookup && lookedUp_[actor.wave].containsAll(access.places.first, access.places.end)) continue;
    if (lookup) lookedUp_[actor.wave].add(placesOf(access));
    const FootprintKey key{actor.instruction, 4 * actor.wave + static_cast<unsigned>(actor.direction)};
    Footprint& footprint = folded_.try_emplace(key, actor).first->second;
    footprint.lastTime = actor.time;
    footprint.uniform &= access.places.isUniform();
    footprint.zones |= access.places.zones;
    footprint.bytes.add(placesOf(access));
  }
  foldedValues_.assign(lds.begin(), lds.end());
  restartLog();
  for (const LoggedAccess& access : pending.log()) addFrom(pending, access, access.actor, waveSize);
  limit_ = logged_ + kBatch;
}

u64 Epoch::contestedZones() const {
  Contest contest;
  forEachLane(waves_, [&](unsigned wave) {
    const ByDirection<u64>& zones = zones_[wave];
    contest.addWave(zones[Direction::Load], zones[Direction::Store], zones[Direction::Atomic]);
  });
  return contest.contested();
}

}  // namespace gcnkit::emu::checks
