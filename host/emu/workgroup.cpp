#include "emu/workgroup.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "emu/checks/state.h"
#include "emu/dispatch.h"
#include "emu/entry_state.h"
#include "emu/program.h"
#include "emu/step.h"

namespace gcnkit::emu {
namespace {

constexpr i64 kTurn = 4096;
constexpr i64 kShortTurn = 64;
constexpr u64 kFirstSearch = 32768;
// A gang's registers should stay in the host's nearest caches.
constexpr unsigned kGangBytes = 65536;
constexpr unsigned kLargestGang = 16;

// Native code reads this much at once, from any address in LDS.
constexpr unsigned kLdsPadding = 64;

struct WaveStorage {
  EntryImage image;
  Wave wave;
  std::vector<u32> scratch;
  std::optional<checks::WaveChecks> checks;
};

unsigned mostWavesOf(const Dispatch& dispatch) {
  const auto [x, y, z] = dispatch.launch.groupSize;
  return (x * y * z - 1) / dispatch.kernel.descriptor.waveSize + 1;
}

}  // namespace

struct Workgroup::Storage : WaveStorage {
  // The same register of a gang's waves must not compete for one set of the host's cache.
  static constexpr std::size_t kPage = 4096;
  static constexpr std::size_t kStagger = 1152;
  std::byte padding[kPage - (sizeof(WaveStorage) - kStagger) % kPage];
};

Workgroup::Workgroup(Dispatch& dispatch)
    : dispatch_(dispatch),
      entry_(dispatch.entry),
      storage_(std::make_unique_for_overwrite<Storage[]>(mostWavesOf(dispatch))) {
  lds_.reserve((dispatch.ldsBytes + kLdsPadding + 3) / 4);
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
  waves_.assign((size_[0] * size_[1] * size_[2] + waveSize - 1) / waveSize, nullptr);
  spare_.clear();
  for (unsigned left = waveCount(); left-- > 0;) spare_.push_back(&storage_[left]);
  lds_.assign((dispatch_.ldsBytes + sizeof(Chunk) - 1) / sizeof(Chunk) * kChunkLanes, kJunk);
  live_ = ~0U >> (32 - waves_.size());
  signalled_ = barrierPassed_ = 0;
  executed_ = 0;
  nextSearch_ = expectStall ? kShortTurn : kFirstSearch;
  if (checks_) checks_->start();
}

void Workgroup::startWave(unsigned index) {
  waves_[index] = spare_.back();
  spare_.pop_back();
  auto& [image, wave, scratch, checks] = static_cast<WaveStorage&>(*waves_[index]);
  if (dispatch_.scratchBytes != 0)
    scratch.assign(dispatch_.scratchBytes / sizeof(u32) * dispatch_.kernel.descriptor.waveSize, kJunk);
  wave.next = entry_;
  if (image.restore(wave, index, seenChunks_)) return;
  wave.group = this;
  wave.indexInGroup = index;
  wave.lds = std::as_writable_bytes(std::span(lds_)).first(dispatch_.ldsBytes);
  wave.scratch = std::as_writable_bytes(std::span(scratch));
  if (checks_ && !checks) checks.emplace(*checks_, dispatch_);
  wave.checks = checks ? &*checks : nullptr;
  setEntryState(wave);
  if (!seenChunks_.empty()) image.take(wave, seenChunks_);
  if (checks_) checks_->startWave(wave);
}

Wave& Workgroup::waveAt(unsigned index) const { return waves_[index]->wave; }

// In the first group each wave runs as far ahead as it can, which shows up code that counts on waves being in
// step.
unsigned Workgroup::largestGang() const {
  if (index_ == 0 || !dispatch_.settings.observers.empty()) return 1;
  const KernelDescriptor& descriptor = dispatch_.kernel.descriptor;
  const unsigned bytes = (descriptor.vgprs + descriptor.agprs) * descriptor.waveSize * sizeof(u32);
  return std::clamp(std::bit_floor(kGangBytes / bytes), 1U, kLargestGang);
}

// The first of the candidates, and those that are ready to run the same block.
u32 Workgroup::gangOf(u32 candidates, unsigned most) {
  const Wave* leader = nullptr;
  u32 members = 0;
  for (; candidates != 0 && most != 0; candidates &= candidates - 1) {
    const unsigned index = std::countr_zero(candidates);
    if (waves_[index] == nullptr) startWave(index);
    const Wave& wave = waveAt(index);
    if (leader == nullptr) {
      if (wave.state != WaveState::Running) return 1U << index;
      leader = &wave;
    }
    if (wave.next != leader->next || wave.state != WaveState::Running) continue;
    members |= 1U << index;
    --most;
  }
  return members;
}

// Returns the fuel that is left.
i64 Workgroup::runGang(u32 members, i64 instructions) {
  Wave* leader = nullptr;
  Wave** link = &leader;
  forEachLane(members, [&](unsigned index) {
    *link = &waveAt(index);
    (*link)->fuel = instructions;
    link = &(*link)->nextInGang;
  });
  turn_ = instructions;
  enterNextBlock(*leader, nullptr);
  const i64 left = leader->fuel;
  forEachLane(members, [&](unsigned index) {
    Wave& wave = waveAt(index);
    wave.nextInGang = nullptr;
    wave.executed += instructions - left;
    executed_ += instructions - left;
    if (wave.state != WaveState::Ended) return;
    spare_.push_back(std::exchange(waves_[index], nullptr));
    live_ &= ~(1U << index);
    if (checks_) checks_->ended(index);
  });
  if ((members & ~live_) != 0) completeBarrierIfDue();
  return left;
}

// Where the gang splits, its parts finish the turn one after another.
void Workgroup::takeTurn(u32 members, i64 instructions) {
  const i64 left = runGang(members, instructions);
  u32 running = 0;
  forEachLane(members & live_, [&](unsigned index) {
    WaveState& state = waveAt(index).state;
    if (state == WaveState::Running && left > 0) running |= 1U << index;
    if (state == WaveState::Yielded) state = WaveState::Running;
  });
  while (running != 0 && !std::has_single_bit(members)) {
    const u32 part = gangOf(running, std::popcount(running));
    running &= ~part;
    takeTurn(part, left);
  }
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
    Wave& wave = waveAt(index);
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
    if (status == Status::Finished) checks_->finish(false);
    return status;
  } catch (const Fault&) {
    checks_->finish(true);  // a race may be the fault's cause
    throw;
  }
}

// A wave that stands where no compiled block starts is tried again at the next turn.
void Workgroup::moveToCompiledCode() {
  const Program& program = dispatch_.program;
  compiled_ = program.compiled();
  const auto move = [&](const Block*& block, u32 mode) {
    const Block* found = program.compiledBlock(block->address, mode);
    if (found == nullptr) compiled_ = nullptr;
    if (found != nullptr) block = found;
  };
  seenChunks_ = program.compiled()->seenChunks;
  move(entry_, dispatch_.entryMode);
  for (Storage* started : waves_) {
    if (started != nullptr) move(started->wave.next, started->wave.mode);
  }
}

Workgroup::Status Workgroup::giveTurns() {
  if (compiled_ != dispatch_.program.compiled() && !checks_) [[unlikely]]
    moveToCompiledCode();
  // Stalled groups come back here first, so this tells whether anything has changed for them.
  if (executed_ >= nextSearch_) {
    if (repeatsForever()) return Status::Stalled;
    nextSearch_ = 2 * executed_;
  }

  bool anyRan = false;
  const unsigned most = largestGang();
  for (u32 waiting = live_; waiting != 0;) {
    const u32 gang = gangOf(waiting, most);
    waiting &= ~gang;
    if (waveAt(std::countr_zero(gang)).state != WaveState::Running) continue;
    anyRan = true;
    takeTurn(gang, nextSearch_ < kFirstSearch ? kShortTurn : kTurn);
  }
  if (live_ == 0) return Status::Finished;
  if (!anyRan) throw endlessFault("deadlock: every wave waits at a barrier that not all have signalled", {});
  if (executed_ > dispatch_.settings.instructionBudget) {
    throw endlessFault(fmt::format("the loop seems endless: one workgroup has run over {} instructions",
                                   dispatch_.settings.instructionBudget),
                       "if it does end, raise the budget with --max-instructions or GCNKIT_MAX_INSTRUCTIONS");
  }
  return Status::Running;
}

std::string Workgroup::describe() const {
  return fmt::format("workgroup ({}, {}, {}) of {}", id_[0], id_[1], id_[2], dispatch_.kernel.name);
}

std::string Workgroup::describe(const Wave& wave) const {
  return fmt::format("wave {} of {}", wave.indexInGroup, describe());
}

}  // namespace gcnkit::emu
