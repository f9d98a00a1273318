#include "emu/checks/hooks.h"

#include "emu/checks/segments.h"
#include "emu/checks/state.h"
#include "emu/checks/unwritten/uses.h"

namespace gcnkit::emu::checks {
namespace {

using isa::Direction;

void tellObservers(const Wave& wave, const Transfer& transfer, Region region,
                   const LaneAddresses& addresses) {
  for (Observer* observer : wave.checks->group.launch.observers) {
    observer->onAccess(wave, {*transfer.instruction, region, transfer.direction, transfer.bytes, addresses,
                              wave.file + transfer.data});
  }
}

// A buffer resource of an unusual layout leads into scratch by way of the host's addresses.
void onSwizzledScratch(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses) {
  const u64 start = reinterpret_cast<u64>(wave.scratch.data());
  alignas(64) u32 offsets[kMaxLanes] = {};
  forEachLane(addresses.lanes, [&](unsigned lane) {
    const u64 place = addresses.base + addresses.offsets[lane] - start;
    offsets[lane] = place / 4 / wave.size * 4 + place % 4;
  });
  const LaneAddresses own{0, offsets, addresses.lanes};
  onScratch(wave, transfer, own, extentOf(wave, offsets, own.lanes, transfer.bytes));
}

[[gnu::noinline]] void moveAnyLds(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                                  Extent extent) {
  WaveChecks& checks = *wave.checks;
  GroupChecks& group = checks.group;
  const LdsPlaces places = LdsPlaces::of(wave, transfer, addresses, extent);
  tellObservers(wave, transfer, Region::Lds, {places.immediate, places.offsets, places.lanes});
  if (!group.launch.enabled) return transfer.move(wave, addresses, extent.pattern);
  const bool direct = checks.segment != nullptr && checks.segment->loadsToLds;
  group.ldsRaces.add(wave, transfer, addresses, places.immediate, extent, direct ? kLoadQueue : kLdsQueue);
  if (direct) {
    checks.directLoads.add(*transfer.instruction, places, checks.counts);
  } else if (!checks.directLoads.empty()) {
    checks.directLoads.check(wave, transfer, places);
  }
  if (checks.marked != nullptr) {
    group.ldsMarks.moveMarks(wave, transfer, places);
  } else if (group.ldsMarks.mayHaveMarks(places)) {
    return (group.ldsMarks.*(wave.size == 64 ? &LdsMarks::move<64> : &LdsMarks::move<32>))(wave, transfer,
                                                                                           addresses, extent);
  }
  transfer.move(wave, addresses, extent.pattern);
}

template <unsigned kSize>
[[gnu::always_inline]] inline void moveUsualLds(Wave& wave, const Transfer& transfer,
                                                const LaneAddresses& addresses, Extent extent) {
  GroupChecks& group = wave.checks->group;
  if (Epoch* log = group.ldsRaces.logOf(wave.indexInGroup)) {
    if (!log->hasRoom()) [[unlikely]]
      return moveAnyLds(wave, transfer, addresses, extent);
    log->add(wave.indexInGroup, transfer, addresses, LdsPlaces::immediateOf(wave, addresses), extent,
             wave.file + transfer.data, kSize);
  }
  if (group.ldsMarks.mayHaveMarks() &&
      group.ldsMarks.mayHaveMarks(LdsPlaces::of(wave, transfer, addresses, extent)))
    return group.ldsMarks.move<kSize>(wave, transfer, addresses, extent);
  transfer.move(wave, addresses, extent.pattern);
}

[[gnu::noinline]] void onAnyScratch(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                                    Extent extent) {
  tellObservers(wave, transfer, Region::Scratch, addresses);
  if (wave.checks->group.launch.enabled) wave.checks->scratch.access(wave, transfer, addresses, extent);
}

[[gnu::noinline]] void onAnyScalarLoad(Wave& wave, const isa::Instruction& instruction, Slot result,
                                       u64 address, unsigned bytes, const AccessSite& allocation) {
  const LaunchChecks& launch = wave.checks->group.launch;
  const auto inside =
      static_cast<unsigned>(std::min<u64>(bytes, allocation.first + allocation.size - address));
  for (Observer* observer : launch.observers)
    observer->onAccess(
        wave, {instruction, Region::Global, Direction::Load, inside, {address, kZeroOffsets, 1}, nullptr});
  if (launch.enabled) launch.arguments.loadScalars(wave, instruction, result, address, bytes, allocation);
}

}  // namespace

void onGlobal(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses) {
  const u64 first = addresses.base + addresses.offsets[std::countr_zero(addresses.lanes)];
  if (first - reinterpret_cast<u64>(wave.scratch.data()) < wave.scratch.size())
    return onSwizzledScratch(wave, transfer, addresses);
  tellObservers(wave, transfer, Region::Global, addresses);
  const WaveChecks& checks = *wave.checks;
  const LaunchChecks& launch = checks.group.launch;
  if (transfer.direction != Direction::Load) {
    if (checks.marked != nullptr) checkStored(wave, *checks.marked, transfer, addresses.lanes);
  } else if (launch.enabled && launch.arguments.lacksArguments()) {
    launch.arguments.loadVectors(wave, transfer, addresses);
  }
}

void moveLds(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent) {
  if (wave.checks->watchesLdsClosely || wave.checks->marked != nullptr)
    return moveAnyLds(wave, transfer, addresses, extent);
  if (wave.size == 64) return moveUsualLds<64>(wave, transfer, addresses, extent);
  moveUsualLds<32>(wave, transfer, addresses, extent);
}

void onScratch(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent) {
  WaveChecks& checks = *wave.checks;
  if (wave.observesGlobal || checks.marked != nullptr ||
      !checks.scratch.tryClean(transfer, addresses, extent))
    onAnyScratch(wave, transfer, addresses, extent);
}

void onScalarLoad(Wave& wave, const isa::Instruction& instruction, Slot result, u64 address, unsigned bytes,
                  const AccessSite& allocation) {
  const LaunchChecks& launch = wave.checks->group.launch;
  if (launch.observesGlobal || launch.arguments.mayHaveMarks(address, bytes, allocation))
    onAnyScalarLoad(wave, instruction, result, address, bytes, allocation);
}

}  // namespace gcnkit::emu::checks
