#include "emu/checks/races/find_races.h"

#include <algorithm>
#include <set>

#include "emu/checks/races/flag_order.h"

namespace gcnkit::emu::checks {
namespace {

using isa::Direction;

using WaveBytes = std::vector<ByDirection<ByteSet>>;

ByteSet& bytesOf(WaveBytes& waves, const Actor& actor) {
  if (actor.wave >= waves.size()) waves.resize(actor.wave + 1);
  return waves[actor.wave][actor.direction];
}

WaveBytes foldedBytes(const Epoch& epoch) {
  WaveBytes waves;
  for (const auto& [key, footprint] : epoch.folded()) bytesOf(waves, footprint.actor).add(footprint.bytes);
  return waves;
}

ByteSet contestedBytes(const WaveBytes& waves) {
  u32 first = ~0U;
  u32 end = 0;
  for (const ByDirection<ByteSet>& wave : waves) {
    for (const ByteSet* written : {&wave[Direction::Store], &wave[Direction::Atomic]}) {
      if (written->endWord() == 0) continue;
      first = std::min(first, written->firstWord());
      end = std::max(end, written->endWord());
    }
  }
  ByteSet contested;
  for (u32 word = first; word < end; ++word) {
    Contest contest;
    for (const ByDirection<ByteSet>& wave : waves)
      contest.addWave(wave[Direction::Load].word(word), wave[Direction::Store].word(word),
                      wave[Direction::Atomic].word(word));
    if (contest.contested() != 0) contested.addWord(word, contest.contested());
  }
  return contested;
}

// The folded ones come first, and then the others in the order that they happened.
std::vector<Footprint> footprintsOf(const Epoch& epoch) {
  std::vector<Footprint> footprints;
  for (const auto& [key, footprint] : epoch.folded()) footprints.push_back(footprint);
  for (const LoggedAccess& access : epoch.log()) {
    const Actor actor = epoch.flightOf(access).actor;
    const LdsPlaces places = epoch.placesOf(access);
    footprints.push_back({actor, actor.time, places.isUniform()});
    footprints.back().bytes.add(places);
  }
  return footprints;
}

// The contested bytes to which different values were stored.
ByteSet variedBytes(const Epoch& epoch, const ByteSet& contested) {
  std::vector<std::byte> values(epoch.foldedValues().begin(), epoch.foldedValues().end());
  values.resize(contested.endWord() * 64);
  ByteSet stored;
  ByteSet varied;
  for (const auto& [key, footprint] : epoch.folded()) {
    if (footprint.actor.direction == Direction::Store) stored.add(footprint.bytes);
  }
  for (const LoggedAccess& access : epoch.log()) {
    if (access.transfer.direction != Direction::Store) continue;
    const LdsPlaces places = epoch.placesOf(access);
    const u32* data = epoch.dataOf(access);
    // Of the lanes that share an address, only the highest counts.
    ByteSet own;
    for (u64 lanes = places.lanes; lanes != 0; lanes ^= std::bit_floor(lanes)) {
      const unsigned lane = std::bit_width(lanes) - 1;
      for (u32 byte = 0, at = places.address(lane); byte < places.bytes; ++byte, ++at) {
        if (!contested.contains(at) || own.contains(at)) continue;
        const auto value = static_cast<std::byte>(data[byte / 4 * kRow + lane] >> byte % 4 * 8);
        if (std::exchange(values[at], value) != value && stored.contains(at)) varied.add(at, at + 1);
        own.add(at, at + 1);
      }
    }
    stored.add(own);
  }
  return varied;
}

class Search {
 public:
  Search(const Epoch& epoch, const ByteSet& contested, LoadRoles& roles)
      : epoch_(epoch), contested_(contested), roles_(roles), footprints_(footprintsOf(epoch)) {}

  Verdict run() && {
    std::vector<const Footprint*> suspects;
    for (const Footprint& footprint : footprints_) {
      if (!footprint.bytes.firstShared(contested_)) continue;
      if (footprint.actor.reads() && roleOf(footprint).polls(footprint.uniform)) {
        verdict_.alwaysHolds = false;
      } else {
        suspects.push_back(&footprint);
      }
    }
    // Each conflict has a store, or else an atomic and a load.
    for (const Footprint* writer : suspects) {
      const Direction direction = writer->actor.direction;
      if (direction == Direction::Load) continue;
      for (const Footprint* other : suspects) {
        const Direction against = other->actor.direction;
        if (against == Direction::Load ||
            (direction == Direction::Store && (against != direction || writer < other)))
          compare(*writer, *other);
      }
    }
    return std::move(verdict_);
  }

 private:
  LoadRole roleOf(const Footprint& footprint) const {
    return roles_.of(footprint.actor.instruction->address);
  }

  void compare(const Footprint& writer, const Footprint& other) {
    if (writer.actor.wave == other.actor.wave || (writer.actor.examined && other.actor.examined)) {
      return;
    }
    const std::optional<u32> address = writer.bytes.firstShared(other.bytes);
    if (!address || (writer.actor.direction == Direction::Atomic && roleOf(other).steersAtomic)) return;
    if (!order_) order_.emplace(footprints_, epoch_.folded().size(), roles_);
    if (order_->precedes(writer, other) || order_->precedes(other, writer)) {
      verdict_.alwaysHolds = false;
      return;
    }

    const std::optional<u32> harmed = firstHarmed(writer, other);
    verdict_.alwaysHolds &= harmed.has_value();
    // The choice must not depend on which wave ran first.
    const auto rank = [](const Actor& actor) {
      return std::pair(actor.outranBarrier == nullptr, actor.instruction->address);
    };
    Race race{writer.actor, other.actor, harmed.value_or(*address), !harmed};
    if (rank(race.reported) < rank(race.other)) std::swap(race.reported, race.other);
    if (found_.emplace(race.reported.instruction, race.sameValue).second) verdict_.races.push_back(race);
  }

  // What the wave has stored by the time of the access, which may be a store itself.
  const ByteSet& storedBy(const Footprint& access) {
    if (access.actor.direction == Direction::Store) return access.bytes;
    const auto [entry, added] = storedBefore_.try_emplace(&access);
    if (!added) return entry->second;
    for (const Footprint& earlier : footprints_) {
      const Actor& actor = earlier.actor;
      if (actor.wave == access.actor.wave && actor.direction == Direction::Store &&
          actor.time < access.actor.time)
        entry->second.add(earlier.bytes);
    }
    return entry->second;
  }

  // A byte is safe if it only ever gets one value, which a wave that reads it has first stored itself.
  std::optional<u32> firstHarmed(const Footprint& writer, const Footprint& other) {
    if (writer.actor.direction == Direction::Atomic || other.actor.direction == Direction::Atomic)
      return writer.bytes.firstShared(other.bytes);
    const ByteSet& own = storedBy(other);
    for (u32 word = writer.bytes.firstWord(); word < writer.bytes.endWord(); ++word) {
      const u64 shared = writer.bytes.word(word) & other.bytes.word(word);
      u64 harmed = shared & ~own.word(word);
      if (shared != 0 && harmed == 0) {
        if (!varied_) varied_ = variedBytes(epoch_, contested_);
        harmed = shared & varied_->word(word);
      }
      if (harmed != 0) return word * 64 + std::countr_zero(harmed);
    }
    return std::nullopt;
  }

  const Epoch& epoch_;
  const ByteSet& contested_;
  LoadRoles& roles_;
  std::vector<Footprint> footprints_;
  std::optional<FlagOrder> order_;
  std::optional<ByteSet> varied_;
  std::map<const Footprint*, ByteSet> storedBefore_;
  std::set<std::pair<const isa::Instruction*, bool>> found_;
  Verdict verdict_;
};

}  // namespace

bool anyConflict(const Epoch& epoch, std::span<const Footprint> summary) {
  WaveBytes waves = foldedBytes(epoch);
  for (const Footprint& footprint : summary) bytesOf(waves, footprint.actor).add(footprint.bytes);
  return contestedBytes(waves).endWord() != 0;
}

Verdict findRaces(const Epoch& epoch, Zones zones, u64 contestedZones, LoadRoles& roles) {
  WaveBytes waves = foldedBytes(epoch);
  for (const LoggedAccess& access : epoch.log()) {
    if ((zones.of(access.first(), access.end()) & contestedZones) != 0)
      bytesOf(waves, epoch.flightOf(access).actor).add(epoch.placesOf(access));
  }
  const ByteSet contested = contestedBytes(waves);
  if (contested.endWord() == 0) return {};
  return Search(epoch, contested, roles).run();
}

}  // namespace gcnkit::emu::checks
