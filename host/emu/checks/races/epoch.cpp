#include "emu/checks/races/epoch.h"

namespace gcnkit::emu::checks {

using isa::Direction;

void Epoch::clear() {
  log_.clear();
  usedRows_ = 0;
  limit_ = kBatch;
  folded_.clear();
  foldedValues_.clear();
  forEachLane(std::exchange(waves_, 0), [&](unsigned wave) { zones_[wave] = {}; });
}

void Epoch::add(const Actor& actor, const LdsPlaces& places, i64 number, const u32* data, unsigned waveSize) {
  constexpr unsigned kMostRows = 5;
  waves_ |= 1U << actor.wave;
  zones_[actor.wave][actor.direction] |= places.zones;
  log_.push_back({actor, places, number, usedRows_});
  if (usedRows_ + kMostRows > rows_.size()) rows_.resize(2 * rows_.size() + 8 * kMostRows);
  const auto keep = [&](const u32* row) {
    u32* to = rows_[usedRows_++].lanes;
    std::memcpy(to, row, sizeof(Row) / 2);
    if (waveSize == kMaxLanes) std::memcpy(to + kMaxLanes / 2, row + kMaxLanes / 2, sizeof(Row) / 2);
  };
  if (places.pattern == Pattern::Scattered) keep(places.offsets);
  for (unsigned dword = 0; actor.direction == Direction::Store && dword * 4 < places.bytes; ++dword)
    keep(data + dword * kRow);
}

void Epoch::addFrom(const Epoch& other, const LoggedAccess& access, const Actor& actor, unsigned waveSize) {
  add(actor, other.placesOf(access), access.number, other.dataOf(access), waveSize);
}

LdsPlaces Epoch::placesOf(const LoggedAccess& access) const {
  LdsPlaces places = access.places;
  places.offsets = rows_[access.firstRow].lanes;
  return places;
}

const u32* Epoch::dataOf(const LoggedAccess& access) const {
  return rows_[access.firstRow + (access.places.pattern == Pattern::Scattered ? 1 : 0)].lanes;
}

void Epoch::fold(const std::array<Counts, kMaxWaves>& counts, std::span<const std::byte> lds,
                 unsigned waveSize) {
  Epoch pending;
  for (const LoggedAccess& access : log_) {
    Actor actor = access.actor;
    actor.examined = true;
    if (counts[actor.wave].isPending(actor.queue, access.number)) {
      pending.addFrom(*this, access, actor, waveSize);
      continue;
    }
    const FootprintKey key{actor.instruction, 4 * actor.wave + static_cast<unsigned>(actor.direction)};
    Footprint& footprint = folded_.try_emplace(key, actor).first->second;
    footprint.lastTime = actor.time;
    footprint.zones |= access.places.zones;
    footprint.bytes.add(placesOf(access));
  }
  foldedValues_.assign(lds.begin(), lds.end());
  log_.clear();
  usedRows_ = 0;
  for (const LoggedAccess& access : pending.log_) addFrom(pending, access, access.actor, waveSize);
  limit_ = log_.size() + kBatch;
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
