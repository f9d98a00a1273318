#include "emu/workgroup.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/checks/state.h"
#include "emu/dispatch.h"
#include "emu/entry_state.h"
#include "emu/step.h"
#include "emu/wave_snapshot.h"

namespace gcnkit::emu {
namespace {

constexpr i64 kTurn = 4096;
constexpr i64 kShortTurn = 64;
constexpr u64 kFirstSearch = 32768;
// The search for a repeating state takes at most this share of the instructions run so far.
constexpr u64 kSearchShare = 64;
constexpr u64 kShortestSearch = 1024;

}  // namespace

struct Workgroup::Storage {
  Wave wave;
  std::vector<u32> scratch;
  std::optional<checks::WaveChecks> checks;
};

Workgroup::Workgroup(Dispatch& dispatch) : dispatch_(dispatch) {
  if (dispatch.checks) checks_ = std::make_unique<checks::GroupChecks>(*this);
}

Workgroup::~Workgroup() = default;

void Workgroup::start(u64 index, bool expectStall) {
  index_ = index;
  const Launch& launch = dispatch_.launch;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const u32 count = dispatch_.groupCounts[axis];
    id_[axis] = index < count ? index : index % count;
    index = index < count ? 0 : index / count;
    size_[axis] =
        std::min(launch.groupSize[axis], launch.workItems[axis] - id_[axis] * launch.groupSize[axis]);
  }
  const unsigned waveSize = dispatch_.kernel.descriptor.waveSize;
  waves_.clear();
  waves_.resize((size_[0] * size_[1] * size_[2] + waveSize - 1) / waveSize);
  lds_.assign((dispatch_.ldsBytes + 3) / 4, kJunk);
  live_ = ~0U >> (32 - waves_.size());
  signalled_ = barrierPassed_ = 0;
  executed_ = 0;
  nextSearch_ = expectStall ? kShortTurn : kFirstSearch;
  if (checks_) checks_->start();
}

void Workgroup::startWave(unsigned index) {
  if (spare_.empty()) spare_.push_back(std::make_unique_for_overwrite<Storage>());
  waves_[index] = std::move(spare_.back());
  spare_.pop_back();
  auto& [wave, scratch, checks] = *waves_[index];
  scratch.assign(dispatch_.scratchBytes / sizeof(u32) * dispatch_.kernel.descriptor.waveSize, kJunk);
  wave.group = this;
  wave.indexInGroup = index;
  wave.lds = std::as_writable_bytes(std::span(lds_)).first(dispatch_.ldsBytes);
  wave.scratch = std::as_writable_bytes(std::span(scratch));
  if (checks_ && !checks) checks.emplace(*checks_, dispatch_);
  wave.checks = checks ? &*checks : nullptr;
  setEntryState(wave);
  if (checks_) checks_->startWave(wave);
}

void Workgroup::runWave(unsigned index, i64 instructions) {
  Wave& wave = waves_[index]->wave;
  wave.fuel = turn_ = instructions;
  enterNextBlock(wave, nullptr);
  wave.executed += instructions - wave.fuel;
  executed_ += instructions - wave.fuel;
  if (wave.state == WaveState::Yielded) wave.state = WaveState::Running;
  if (wave.state != WaveState::Ended) return;
  spare_.push_back(std::move(waves_[index]));
  live_ &= ~(1U << index);
  if (checks_) checks_->ended(index);
  completeBarrierIfDue();
}

bool Workgroup::signalBarrier(const Wave& wave) {
  const bool first = signalled_ == 0;
  signalled_ |= 1U << wave.indexInGroup;
  if (checks_) checks_->signalled(wave);
  completeBarrierIfDue();
  return first;
}

void Workgroup::waitAtBarrier(Wave& wave) {
  const u32 bit = 1U << wave.indexInGroup;
  wave.readLds = false;
  if ((barrierPassed_ & bit) == 0) {
    wave.state = WaveState::AtBarrier;
  } else if (checks_) {
    checks_->passedBarrier(wave.indexInGroup);
  }
  barrierPassed_ &= ~bit;
}

// A wave that has ended does not hold the others up.
void Workgroup::completeBarrierIfDue() {
  if (signalled_ == 0 || (live_ & ~signalled_) != 0) return;
  forEachLane(live_, [&](unsigned index) {
    Wave& wave = waves_[index]->wave;
    if (wave.state == WaveState::AtBarrier) {
      wave.state = WaveState::Running;
      if (checks_) checks_->passedBarrier(index);
    } else {
      barrierPassed_ |= 1U << index;
    }
  });
  signalled_ = 0;
  ++barriers_;
}

Workgroup::Status Workgroup::advance() {
  if (!checks_) return giveTurns();
  try {
    const Status status = giveTurns();
    if (status == Status::Finished) checks_->finish();
    return status;
  } catch (const Fault&) {
    checks_->finish();  // a race may be the fault's cause
    throw;
  }
}

Workgroup::Status Workgroup::giveTurns() {
  // Stalled groups come back here first, so this tells whether anything has changed for them.
  if (executed_ >= nextSearch_) {
    if (repeatsForever()) return Status::Stalled;
    nextSearch_ = 2 * executed_;
  }

  bool anyRan = false;
  forEachLane(live_, [&](unsigned index) {
    if (!waves_[index]) startWave(index);
    anyRan |= waves_[index]->wave.state == WaveState::Running;
    runWave(index, nextSearch_ < kFirstSearch ? kShortTurn : kTurn);
  });
  if (live_ == 0) return Status::Finished;
  if (!anyRan) throw endlessFault("deadlock: every wave waits at a barrier that not all have signalled", {});
  if (executed_ > dispatch_.settings.instructionBudget) {
    throw endlessFault(fmt::format("the loop seems endless: one workgroup has run over {} instructions",
                                   dispatch_.settings.instructionBudget),
                       "if it does end, raise the budget with --max-instructions or GCNKIT_MAX_INSTRUCTIONS");
  }
  return Status::Running;
}

// While memory stays the same, a wave's future follows from its own registers. So a wave that returns to an
// earlier state will do so for ever, and a wave that waits at a barrier for it will never go on.
bool Workgroup::repeatsForever() {
  const u32 watched = live_;
  std::vector<WaveSnapshot> snapshots(waves_.size());
  const auto setWatched = [&](bool on) {
    forEachLane(live_, [&](unsigned index) {
      waves_[index]->wave.watched = on;
      waves_[index]->wave.changedMemory = false;
    });
  };
  forEachLane(watched, [&](unsigned index) { snapshots[index] = WaveSnapshot(waves_[index]->wave); });
  setWatched(true);

  const u64 end = executed_ + std::max<u64>(executed_ / kSearchShare, kShortestSearch);
  u32 repeated = 0;
  u32 reachesBarriers = 0;
  bool changed = false;
  bool anyRan = true;
  while (!changed && anyRan && repeated != watched && executed_ < end) {
    anyRan = false;
    forEachLane(watched & (~repeated | reachesBarriers), [&](unsigned index) {
      if (changed || waves_[index]->wave.state != WaveState::Running) return;
      const u32 bit = 1U << index;
      const auto barrierBefore = std::pair(signalled_, barriers_);
      runWave(index, 1);
      anyRan = true;
      changed = live_ != watched || waves_[index]->wave.changedMemory;
      if (barrierBefore != std::pair(signalled_, barriers_)) reachesBarriers |= bit;
      if (!changed && snapshots[index].matches(waves_[index]->wave)) repeated |= bit;
    });
  }
  setWatched(false);
  return !changed && repeated != 0 && (!anyRan || repeated == watched);
}

std::string Workgroup::describe() const {
  return fmt::format("workgroup ({}, {}, {}) of {}", id_[0], id_[1], id_[2], dispatch_.kernel.name);
}

std::string Workgroup::describe(const Wave& wave) const {
  return fmt::format("wave {} of {}", wave.indexInGroup, describe());
}

Fault Workgroup::stallFault() const {
  return endlessFault("endless loop: the wave keeps returning here with the same registers and memory", {});
}

Fault Workgroup::endlessFault(std::string message, std::string fix) const {
  Fault fault{Outcome::Endless, {.rule = "endless", .message = std::move(message), .fix = std::move(fix)}};
  Diagnostic& diagnostic = fault.diagnostic;
  const Wave* previous = nullptr;
  forEachLane(live_, [&](unsigned index) {
    const Wave& wave = waves_[index]->wave;
    if (previous != nullptr && previous->next == wave.next && previous->state == wave.state) return;
    previous = &wave;
    constexpr u64 kBarrierBytes = 4;
    const bool waiting = wave.state == WaveState::AtBarrier;
    const SourcePlace place = dispatch_.object.place(wave.next->address - (waiting ? kBarrierBytes : 0));
    if (!diagnostic.place && !waiting) diagnostic.place = place;
    diagnostic.notes.push_back({place, describe(wave) + (waiting ? " waits at this barrier" : " is here")});
  });
  if (!diagnostic.place) diagnostic.place = diagnostic.notes.front().place;
  return fault;
}

}  // namespace gcnkit::emu
