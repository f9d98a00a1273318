#include <algorithm>

#include "emu/dispatch.h"
#include "emu/step.h"
#include "emu/wave_snapshot.h"
#include "emu/workgroup.h"

// How a Workgroup finds that it can never finish, and what it then reports.
namespace gcnkit::emu {
namespace {

// The search for a repeating state takes at most this share of the instructions run so far.
constexpr u64 kSearchShare = 64;
constexpr u64 kShortestSearch = 1024;

}  // namespace

// While memory stays the same, a wave's future follows from its own registers. So a wave that returns to an
// earlier state will do so for ever, and a wave that waits at a barrier for it will never go on.
bool Workgroup::repeatsForever() {
  const u32 watched = live_;
  std::vector<WaveSnapshot> snapshots(waves_.size());
  const auto setWatched = [&](bool on) {
    forEachLane(live_, [&](unsigned index) {
      waveAt(index).watched = on;
      waveAt(index).changedMemory = false;
    });
  };
  forEachLane(watched, [&](unsigned index) { snapshots[index] = WaveSnapshot(waveAt(index)); });
  setWatched(true);

  const u64 end = executed_ + std::max<u64>(executed_ / kSearchShare, kShortestSearch);
  u32 repeated = 0;
  u32 reachesBarriers = 0;
  bool changed = false;
  bool anyRan = true;
  while (!changed && anyRan && repeated != watched && executed_ < end) {
    anyRan = false;
    forEachLane(watched & (~repeated | reachesBarriers), [&](unsigned index) {
      if (changed || waveAt(index).state != WaveState::Running) return;
      const u32 bit = 1U << index;
      const auto barrierBefore = std::pair(signalled_, barriers_);
      takeTurn(bit, 1);
      anyRan = true;
      changed = live_ != watched || waveAt(index).changedMemory;
      if (barrierBefore != std::pair(signalled_, barriers_)) reachesBarriers |= bit;
      if (!changed && snapshots[index].matches(waveAt(index))) repeated |= bit;
    });
  }
  setWatched(false);
  return !changed && repeated != 0 && (!anyRan || repeated == watched);
}

Fault Workgroup::stallFault() const {
  return endlessFault("endless loop: the wave keeps returning here with the same registers and memory", {});
}

Fault Workgroup::endlessFault(std::string message, std::string fix) const {
  Fault fault{Outcome::Endless, {.rule = "endless", .message = std::move(message), .fix = std::move(fix)}};
  Diagnostic& diagnostic = fault.diagnostic;
  const Wave* previous = nullptr;
  forEachLane(live_, [&](unsigned index) {
    const Wave& wave = waveAt(index);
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
