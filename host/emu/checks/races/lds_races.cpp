#include "emu/checks/races/lds_races.h"

#include "emu/checks/races/report_race.h"
#include "emu/checks/segments.h"
#include "emu/checks/state.h"
#include "emu/dispatch.h"
#include "emu/program.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::checks {
namespace {

constexpr std::size_t kMostKnownPatterns = 4096;
constexpr std::size_t kMostHarmlessPatterns = 1024;

u64 mix(u64 hash, u64 value) {
  const auto product = static_cast<unsigned __int128>(hash ^ value) * 0x9e3779b97f4a7c15;
  return static_cast<u64>(product) ^ static_cast<u64>(product >> 64);
}

u64 hashOfOffsets(const LdsPlaces& places, unsigned waveSize) {
  Chunk sums = 0;
  for (unsigned first = 0; first < waveSize; first += kChunkLanes) {
    const Chunk offsets = loadChunk(places.offsets + first) & bitCast<Chunk>(testsOf(places.lanes, first));
    const Chunk mixed = (offsets ^ (kLaneInChunk + first) << 20) * 0x85ebca6b;
    sums += (mixed ^ mixed >> 15) * 0xc2b2ae35;
  }
  return __builtin_reduce_add(bitCast<u64 __attribute__((ext_vector_type(kChunkLanes / 2)))>(sums));
}

// It does not depend on the order of the accesses.
u64 hashOf(const Epoch& epoch, Zones zones, u64 contested, unsigned waveSize) {
  u64 sum = 0;
  for (const LoggedAccess& access : epoch.log()) {
    if ((zones.of(access.first(), access.end()) & contested) == 0) continue;
    const LdsPlaces places = epoch.placesOf(access);
    u64 hash = mix(access.transfer.instruction->address << 8 | access.wave << 1 | epoch.isExamined(access),
                   u64{places.first} << 40);
    if (places.pattern == Pattern::Scattered)
      hash = mix(mix(hash, places.lanes), hashOfOffsets(places, waveSize));
    sum += mix(hash, places.end);
  }
  return sum;
}

}  // namespace

void LdsRaces::start(unsigned waves, bool logs) {
  foundConflict_ = false;
  std::fill_n(logs_.begin(), waves, logs ? &stages_[oldest_].epoch : nullptr);
  if (!logs) return;
  for (Stage& stage : stages_) stage.clear();
  live_ = ~0U >> (kMaxWaves - waves);
  ahead_ = 0;
  std::fill_n(counts_.begin(), waves, nullptr);
}

void LdsRaces::add(const Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, u32 immediate,
                   Extent extent, Queue queue) {
  const unsigned index = wave.indexInGroup;
  if (logs_[index] == nullptr) return;
  Stage& stage = stageOf(index);
  if (stage.epoch.isFull()) fold(stage, wave);
  if (!stage.epoch.hasRoom()) stage.epoch.grow();
  stage.epoch.add(index, transfer, addresses, immediate, extent, wave.file + transfer.data, wave.size);
  if (wave.checks->proof->finishesLds) return;
  stage.hasDirectLoads |= queue == kLoadQueue;
  stage.epoch.count(queue, wave.checks->counts.issued[queue]);
}

void LdsRaces::fold(Stage& stage, const Wave& wave) {
  const std::vector<Footprint> summary = stage.epoch.summarise(canvas_);
  if (anyConflict(stage.epoch, summary)) examine(stage.epoch);
  std::array<Counts, kMaxWaves> counts;
  for (unsigned index = 0; index < group_.waveCount(); ++index) {
    if ((stage.signalled >> index & 1) != 0) {
      counts[index] = stage.signals[index].counts;
    } else if (counts_[index] != nullptr) {
      counts[index] = *counts_[index];
    } else {
      std::ranges::fill(counts[index].landed, std::numeric_limits<i64>::max());
    }
  }
  stage.epoch.fold(summary, counts, wave.lds, wave.size);
}

void LdsRaces::signalled(const Wave& wave) {
  Stage& stage = stageOf(wave.indexInGroup);
  stage.signalled |= 1U << wave.indexInGroup;
  stage.signals[wave.indexInGroup] = {wave.checks->counts, wave.checks->segment->instructions.back()};
}

void LdsRaces::ended(unsigned wave) {
  live_ &= ~(1U << wave);
  counts_[wave] = nullptr;
  if (ahead_ != 0 && (live_ & ~ahead_) == 0) closeOldest();
}

void LdsRaces::finish() {
  if (ahead_ != 0) closeOldest();
  examine(stages_[oldest_].epoch);
}

void LdsRaces::closeOldest() {
  Stage& stage = stages_[oldest_];
  oldest_ ^= 1;
  const u32 lagging = live_ & ~std::exchange(ahead_, 0);
  examine(stage.epoch);
  bool mayBeUnfinished = stage.hasDirectLoads;
  forEachLane(stage.signalled, [&](unsigned wave) {
    mayBeUnfinished |= counts_[wave] == nullptr ||
                       stage.signals[wave].counts.isPending(kLdsQueue, counts_[wave]->issued[kLdsQueue]);
  });
  if (mayBeUnfinished) carryUnfinished(stage, stages_[oldest_]);
  if ((live_ & ~stage.announced) == 0 && !mayConflict(stage.announced >> kMaxWaves) &&
      stages_[oldest_].epoch.isEmpty()) {
    std::fill_n(logs_.begin(), group_.waveCount(), nullptr);
  } else if (lagging != 0) {
    std::fill_n(logs_.begin(), group_.waveCount(), &stages_[oldest_].epoch);
  }
  stage.clear();
}

// What a wave had not finished when it signalled belongs to the next epoch too.
void LdsRaces::carryUnfinished(const Stage& from, Stage& to) const {
  for (const LoggedAccess& access : from.epoch.log()) {
    auto [actor, number] = from.epoch.flightOf(access);
    const Signal& signal = from.signals[actor.wave];
    if ((from.signalled >> actor.wave & 1) == 0 || !signal.counts.isPending(actor.queue, number)) continue;
    actor.outranBarrier = signal.barrier;
    actor.afterSignal = number > signal.counts.issued[actor.queue];
    actor.examined = true;
    actor.time = Epoch::kEarlier;
    to.hasDirectLoads |= actor.queue == kLoadQueue;
    to.epoch.addFrom(from.epoch, access, {actor, number}, group_.dispatch().kernel.descriptor.waveSize);
  }
}

void LdsRaces::examine(const Epoch& epoch) {
  const u64 contested = epoch.contestedZones(zones_, group_.waveCount());
  if (contested == 0) return;
  Dispatch& dispatch = group_.dispatch();
  const bool whole = epoch.folded().empty();
  if (!whole && !anyConflict(epoch, epoch.summarise(canvas_))) return;
  const u64 hash = whole ? hashOf(epoch, zones_, contested, dispatch.kernel.descriptor.waveSize) : 0;
  if (whole) {
    if (harmless_.empty()) harmless_.resize(kMostHarmlessPatterns);
    u64& harmless = harmless_[hash % kMostHarmlessPatterns];
    if (harmless == hash) return;
    if (!known_.contains(hash) && !epoch.mayConflict(zones_, contested, canvas_)) {
      harmless = hash;
      return;
    }
  }
  foundConflict_ = true;
  if (const auto known = known_.find(hash); whole && known != known_.end()) {
    for (const Race& race : known->second) reportRace(group_, race);
    return;
  }
  Verdict verdict = findRaces(epoch, zones_, contested, dispatch.program.loadRoles);
  for (const Race& race : verdict.races) reportRace(group_, race);
  if (known_.size() == kMostKnownPatterns) known_.clear();
  if (whole && verdict.alwaysHolds) known_.emplace(hash, std::move(verdict.races));
}

}  // namespace gcnkit::emu::checks
