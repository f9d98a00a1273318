#include "emu/compiled/cuda/attempt.h"

#include <algorithm>

#include "emu/entry_state.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::cuda {
namespace {

// A copy keeps this much of its allocation's alignment, and is padded to it.
constexpr u64 kAlignment = 256;
constexpr u64 kNoAddress = 0xa5a5'5a5a'a5a5'5a00;
constexpr u32 kProbedGroups = 4;  // along each axis
constexpr u32 kTanksOfThoroughProbe = 16;

u64 roundUp(u64 value, u64 unit) { return (value + unit - 1) / unit * unit; }

template <class T>
u64 bytesOf(const std::vector<T>& values) {
  return values.size() * sizeof(T);
}

// Those of the first wave. Each wave on the card then sets the few that are its own.
void copyEntryScalars(Dispatch& dispatch, u32* to) {
  Workgroup group(dispatch);
  group.start(0, false);
  const auto wave = std::make_unique<Wave>();
  wave->group = &group;
  wave->scratch = {reinterpret_cast<std::byte*>(compiled::kScratchAddress),
                   dispatch.scratchBytes * dispatch.kernel.descriptor.waveSize};
  setEntryState(*wave);
  std::copy_n(wave->file, compiled::kEntryScalars, to);
}

compiled::Window windowOn(const compiled::Mirror& mirror, WindowUse use, compiled::Window otherwise) {
  const u64 alignment = use.widens ? sizeof(u32) : compiled::alignmentOf(use.bytes);
  const u64 first = roundUp(mirror.address, alignment);
  const u64 end = mirror.address + mirror.size;
  const u64 limit = use.widens ? roundUp(end, ScalarAddress::kWideningBoundary) : end;
  if (first >= end || first + use.bytes > limit) return otherwise;
  const u64 starts = std::min(end, limit - use.bytes + 1) - first;
  const u64 last = std::min<u64>(starts - 1, ~0U) / alignment;
  return {first, starts, mirror.onCard + (first - mirror.address), static_cast<u32>(last * alignment), 0};
}

}  // namespace

unsigned wavesOfGroup(const Dispatch& dispatch) {
  const auto [x, y, z] = dispatch.launch.groupSize;
  return (x * y * z - 1) / dispatch.kernel.descriptor.waveSize + 1;
}

Attempt::Attempt(const Card& card, Dispatch& dispatch, const CudaSource& source,
                 std::vector<Allocation> allocations)
    : card_(card), dispatch_(dispatch), source_(source), windows_(source.windows.size()) {
  allocations.insert(allocations.begin(), {dispatch.kernarg, dispatch.packet, dispatch.queue});
  allocations_ = allocations;
  std::ranges::sort(allocations, {}, &Allocation::address);
  for (const Allocation& allocation : allocations) {
    if (allocation.size != 0 && (mirrors_.empty() || mirrors_.back().address != allocation.address))
      mirrors_.push_back({.address = allocation.address, .size = allocation.size});
  }
  placeOnCard();
  std::ranges::fill(windows_, compiled::Window{.first = kNoAddress,
                                               .onCard = values_.report + offsetof(compiled::Report, spare)});

  copyEntryScalars(dispatch, values_.scalars);
  std::ranges::copy(dispatch.launch.workItems, values_.workItems);
  std::ranges::copy(dispatch.launch.groupSize, values_.groupSize);
  std::ranges::fill(values_.groupStrides, 1);
  values_.ldsBytes = dispatch.ldsBytes;
  values_.mirrorCount = mirrors_.size();
  values_.image = dispatch.program.imageAddress();
  values_.tanks =
      std::min<u64>(dispatch.settings.instructionBudget / wavesOfGroup(dispatch) / compiled::kTank, ~0U);
}

void Attempt::placeOnCard() {
  u64 used = 0;
  const auto take = [&](u64 bytes) { return std::exchange(used, roundUp(used + bytes, kAlignment)); };
  values_.report = take(sizeof(compiled::Report));
  values_.mirrors = take(bytesOf(mirrors_));
  seen_ = take(windows_.size() * sizeof(compiled::Seen));
  for (compiled::Mirror& mirror : mirrors_) {
    const u64 skipped = mirror.address % kAlignment;
    mirror.onCard = take(skipped + mirror.size) + skipped;
  }
  const u64 start = card_.workspace(used);
  for (u64* place : {&values_.report, &values_.mirrors, &seen_}) *place += start;
  for (compiled::Mirror& mirror : mirrors_) {
    mirror.onCard += start;
    card_.write(mirror.onCard, reinterpret_cast<const void*>(mirror.address), mirror.size);
  }
}

compiled::Report Attempt::launch(void* module, const Shape& shape, const compiled::CardLaunch& values) {
  compiled::Report report{.lowestGroup = ~u64{0}};
  card_.write(values.report, &report, sizeof report);
  card_.write(values.mirrors, mirrors_.data(), bytesOf(mirrors_));
  card_.write(card_.variable(module, "launch"), &values, sizeof values);
  card_.write(card_.variable(module, "windows"), windows_.data(), bytesOf(windows_));
  seconds_ = card_.run(module, "kernel", shape);
  card_.read(&report, values.report, sizeof report);
  return report;
}

Shape Attempt::shape() const {
  const auto [x, y, z] = dispatch_.groupCounts;
  const unsigned waves = wavesOfGroup(dispatch_);
  return {{x, y, z},
          32 * waves,
          static_cast<u32>(roundUp(dispatch_.ldsBytes + 1, 16) + waves * source_.stagedBytes)};
}

// A few groups run for a short while without storing, to learn which allocation each instruction reaches.
void Attempt::probe(void* generalModule, bool thorough, std::vector<Guess>& guesses) {
  compiled::CardLaunch values = values_;
  values.seen = seen_;
  values.tanks = thorough ? kTanksOfThoroughProbe : 0;
  Shape few = shape();
  for (unsigned axis = 0; axis < 3; ++axis) {
    few.blocks[axis] = std::min(few.blocks[axis], kProbedGroups);
    values.groupStrides[axis] = dispatch_.groupCounts[axis] / few.blocks[axis];
  }
  std::vector<compiled::Seen> seen(windows_.size());
  card_.write(seen_, seen.data(), bytesOf(seen));
  launch(generalModule, few, values);
  card_.read(seen.data(), seen_, bytesOf(seen));
  guesses.resize(seen.size());
  for (std::size_t index = 1; index < seen.size(); ++index) {
    if (seen[index].mirror == 0) continue;
    const auto found =
        std::ranges::find(allocations_, mirrors_.at(seen[index].mirror - 1).address, &Allocation::address);
    guesses[index] = {static_cast<std::size_t>(found - allocations_.begin()),
                      static_cast<i32>(seen[index].stride)};
  }
}

compiled::Report Attempt::run(void* module, const std::vector<Guess>& guesses) {
  for (std::size_t index = 0; index < guesses.size(); ++index) {
    const auto [allocation, stride] = guesses[index];
    if (allocation >= allocations_.size() || allocations_[allocation].size == 0) continue;
    compiled::Mirror& mirror =
        *std::ranges::lower_bound(mirrors_, allocations_[allocation].address, {}, &compiled::Mirror::address);
    windows_[index] = windowOn(mirror, source_.windows[index], windows_[index]);
    windows_[index].stride = stride;
    mirror.written |= source_.windows[index].writes ? 1 : 0;
  }
  return launch(module, shape(), values_);
}

void Attempt::keepResults() {
  card_.read(mirrors_.data(), values_.mirrors, bytesOf(mirrors_));
  for (const compiled::Mirror& mirror : mirrors_) {
    if (mirror.written != 0) card_.read(reinterpret_cast<void*>(mirror.address), mirror.onCard, mirror.size);
  }
}

}  // namespace gcnkit::emu::cuda
