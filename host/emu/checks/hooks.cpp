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

LdsPlaces placesOf(const Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                   Extent extent) {
  const u32 immediate = addresses.base;
  const u32 first = extent.lowest + immediate;
  const u32 end = extent.highest + immediate + transfer.bytes;
  return {addresses.offsets, addresses.lanes, wave.checks->group.zones.of(first, end), immediate, first, end,
          transfer.bytes,    extent.pattern};
}

[[gnu::noinline]] void onAnyLds(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                                Extent extent) {
  tellObservers(wave, transfer, Region::Lds, addresses);
  WaveChecks& checks = *wave.checks;
  if (!checks.group.launch.enabled) return;
  const LdsPlaces places = placesOf(wave, transfer, addresses, extent);
  if (LdsRaces& races = checks.group.ldsRaces; checks.group.mayRace) {
    if (!races.hasRoom(wave)) races.makeRoom(wave);
    races.add(wave, checks.counts, transfer, places, checks.segment->loadsToLds ? kLoadQueue : kLdsQueue);
  }
  if (checks.segment->loadsToLds) {
    checks.directLoads.add(*transfer.instruction, places, checks.counts);
  } else if (!checks.directLoads.empty()) {
    checks.directLoads.check(wave, transfer, places);
  }
  LdsMarks& marks = checks.group.ldsMarks;
  if (marks.mayHaveMarks(places.zones) || checks.marked != nullptr) marks.access(wave, transfer, places);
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

// Most accesses of a tiled kernel are loads that only need logging, and for them this calls nothing.
[[gnu::flatten]] void onLds(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                            Extent extent) {
  WaveChecks& checks = *wave.checks;
  GroupChecks& group = checks.group;
  if (transfer.direction != Direction::Load || !group.mayRace || !checks.directLoads.empty() ||
      !group.launch.observers.empty() || !group.ldsRaces.hasRoom(wave)) {
    return onAnyLds(wave, transfer, addresses, extent);
  }
  const LdsPlaces places = placesOf(wave, transfer, addresses, extent);
  if (group.ldsMarks.mayHaveMarks(places.zones)) return onAnyLds(wave, transfer, addresses, extent);
  group.ldsRaces.add(wave, checks.counts, transfer, places, kLdsQueue);
}

void onScratch(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent) {
  tellObservers(wave, transfer, Region::Scratch, addresses);
  if (wave.checks->group.launch.enabled) wave.checks->scratch.access(wave, transfer, addresses, extent);
}

void onScalarLoad(Wave& wave, const isa::Instruction& instruction, Slot result, u64 address, unsigned bytes,
                  const AccessSite& allocation) {
  const LaunchChecks& launch = wave.checks->group.launch;
  const auto inside =
      static_cast<unsigned>(std::min<u64>(bytes, allocation.first + allocation.size - address));
  for (Observer* observer : launch.observers)
    observer->onAccess(
        wave, {instruction, Region::Global, Direction::Load, inside, {address, kZeroOffsets, 1}, nullptr});
  if (launch.enabled) launch.arguments.loadScalars(wave, instruction, result, address, bytes, allocation);
}

}  // namespace gcnkit::emu::checks
