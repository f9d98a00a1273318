#include "emu/checks/races/epoch.h"

namespace gcnkit::emu::checks {

namespace {

using isa::Direction;

Epoch::FootprintKey keyOf(const isa::Instruction* instruction, unsigned wave, Direction direction) {
  return {instruction, 4 * wave + static_cast<unsigned>(direction)};
}

bool repeats(const LoggedAccess& a, const LoggedAccess& b) {
  return a.offsetsRow == b.offsetsRow && a.immediate == b.immediate && a.lanes == b.lanes;
}

}  // namespace

void Epoch::findRoom() {
  room_ = log_.data() +
          std::min({limit_, log_.size(), log().size() + (rows_.size() - usedRows_) / kMostRowsOfAccess});
}

void Epoch::restartLog() {
  firstTime_ += log().size();
  next_ = log_.data();
  usedRows_ = 0;
  findRoom();
}

void Epoch::clear() {
  limit_ = kBatch;
  restartLog();
  if (!lookedUp_.empty()) {
    folded_.clear();
    foldedValues_.clear();
    lookedUp_.clear();
  }
}

void Epoch::grow() {
  constexpr std::size_t kAtFirst = 16;
  const std::size_t logged = log().size();
  log_.resize(std::max(log_.size(), 2 * logged + kAtFirst));
  rows_.resize(std::max(rows_.size(), usedRows_ + kMostRowsOfAccess * (logged / 4 + kAtFirst)));
  next_ = &log_[logged];
  limit_ = std::max(limit_, logged + 1);
  findRoom();
}

Flight Epoch::flightOf(const LoggedAccess& access) const {
  const std::size_t index = &access - log_.data();
  if (access.counted) return flights_[index];
  return {{.instruction = access.transfer.instruction,
           .time = firstTime_ + index,
           .wave = access.wave,
           .direction = access.transfer.direction,
           .returns = access.transfer.returned != 0,
           .queue = kLdsQueue},
          0};
}

void Epoch::count(Queue queue, i64 number) {
  LoggedAccess& access = next_[-1];
  if (flights_.size() < log_.size()) flights_.resize(log_.size());
  Flight& flight = flights_[log().size() - 1] = flightOf(access);
  flight.actor.queue = queue;
  flight.number = number;
  access.counted = true;
}

void Epoch::addFrom(const Epoch& other, const LoggedAccess& access, const Flight& flight, unsigned waveSize) {
  if (!hasRoom()) grow();
  add(access.wave, access.transfer, {0, other.placesOf(access).offsets, access.lanes}, access.immediate,
      {access.lowest, access.highest, access.pattern}, other.dataOf(access), waveSize);
  count(flight.actor.queue, flight.number);
  flights_[log().size() - 1] = flight;
}

LdsPlaces Epoch::placesOf(const LoggedAccess& access) const {
  const u32* offsets = access.pattern == Pattern::Scattered ? rows_[access.offsetsRow].lanes : nullptr;
  return {offsets,      access.lanes,          access.immediate, access.first(),
          access.end(), access.transfer.bytes, access.pattern};
}

const u32* Epoch::dataOf(const LoggedAccess& access) const {
  return access.transfer.direction == Direction::Store ? rows_[access.dataRow].lanes : nullptr;
}

std::vector<Footprint> Epoch::summarise(Canvas& canvas) const {
  std::vector<Footprint> summary;
  std::vector<std::vector<const LoggedAccess*>> scattered;  // beside it
  std::map<FootprintKey, std::size_t> indices;
  std::array<std::pair<FootprintKey, std::size_t>, 256> recent{};  // of those
  for (const LoggedAccess& access : log()) {
    const Transfer& transfer = access.transfer;
    const FootprintKey key = keyOf(transfer.instruction, access.wave, transfer.direction);
    auto& [recentKey, index] = recent[(transfer.instruction->address / 8 * 11 + access.wave) % recent.size()];
    if (recentKey != key) {
      recentKey = key;
      index = indices.try_emplace(key, summary.size()).first->second;
      if (index == summary.size()) summary.push_back({.actor = flightOf(access).actor});
      scattered.resize(summary.size());
    }
    Footprint& footprint = summary[index];
    footprint.lastTime = access.counted ? flightOf(access).actor.time : firstTime_ + (&access - log_.data());
    footprint.uniform &= access.lowest == access.highest;
    if (access.pattern != Pattern::Scattered || access.lowest == access.highest) {
      footprint.bytes.add(access.first(), access.end());
      continue;
    }
    // Any race with such a load is also one with those that cover it. Lookups in a table soon end here.
    const bool covered = transfer.direction == Direction::Load && !lookedUp_.empty() &&
                         lookedUp_[access.wave].containsAll(access.first(), access.end());
    if (!covered && (scattered[index].empty() || !repeats(*scattered[index].back(), access)))
      scattered[index].push_back(&access);
  }
  for (std::size_t index = 0; index < summary.size(); ++index) {
    for (const LoggedAccess* access : scattered[index]) canvas.paint(placesOf(*access));
    canvas.moveInto(summary[index].bytes);
  }
  return summary;
}

void Epoch::fold(std::span<const Footprint> summary, const std::array<Counts, kMaxWaves>& counts,
                 std::span<const std::byte> lds, unsigned waveSize) {
  lookedUp_.resize(kMaxWaves);
  for (const Footprint& part : summary) {
    const Actor& actor = part.actor;
    if (part.bytes.endWord() == 0) continue;
    if (actor.direction == Direction::Load && !part.uniform) lookedUp_[actor.wave].add(part.bytes);
    Footprint& whole =
        folded_.try_emplace(keyOf(actor.instruction, actor.wave, actor.direction), actor).first->second;
    whole.actor.examined = true;
    whole.lastTime = part.lastTime;
    whole.uniform &= part.uniform;
    whole.bytes.add(part.bytes);
  }
  Epoch pending;
  for (const LoggedAccess& access : log()) {
    if (!access.counted) continue;
    auto [actor, number] = flightOf(access);
    actor.examined = true;
    if (counts[actor.wave].isPending(actor.queue, number))
      pending.addFrom(*this, access, {actor, number}, waveSize);
  }
  foldedValues_.assign(lds.begin(), lds.end());
  restartLog();
  for (const LoggedAccess& access : pending.log())
    addFrom(pending, access, pending.flightOf(access), waveSize);
  limit_ = log().size() + kBatch;
  findRoom();
}

u64 Epoch::contestedZones(Zones zones, unsigned waves) const {
  const auto isOfFirstWave = [&](const LoggedAccess& access) { return access.wave == log_.front().wave; };
  if (log().empty() || (folded_.empty() && std::ranges::all_of(log(), isOfFirstWave))) return 0;
  std::array<ByDirection<u64>, kMaxWaves> reached;
  std::fill_n(reached.begin(), waves, ByDirection<u64>{});
  const auto add = [&](unsigned wave, Direction direction, u32 first, u32 end) {
    reached[wave][direction] |= zones.of(first, end);
  };
  for (const auto& [key, footprint] : folded_)
    add(footprint.actor.wave, footprint.actor.direction, footprint.bytes.firstWord() * 64,
        footprint.bytes.endWord() * 64);
  for (const LoggedAccess& access : log())
    add(access.wave, access.transfer.direction, access.first(), access.end());
  Contest contest;
  for (const ByDirection<u64>& wave : std::span(reached).first(waves))
    contest.addWave(wave[Direction::Load], wave[Direction::Store], wave[Direction::Atomic]);
  return contest.contested();
}

bool Epoch::mayConflict(Zones zones, u64 contested, Canvas& canvas) const {
  bool conflicts = false;
  for (const bool loads : {false, true}) {
    for (const LoggedAccess& access : log()) {
      const Direction direction = access.transfer.direction;
      if ((direction == Direction::Load) != loads ||
          (zones.of(access.first(), access.end()) & contested) == 0)
        continue;
      const unsigned colour = direction == Direction::Atomic ? kMaxWaves : access.wave;
      const LdsPlaces places = placesOf(access);
      conflicts = conflicts || canvas.hasOtherColour(places, colour);
      if (!loads && !conflicts) canvas.paint(places, colour);
    }
  }
  canvas.wipe();
  return conflicts;
}

}  // namespace gcnkit::emu::checks
