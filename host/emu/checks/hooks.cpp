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

[[gnu::noinline]] void examineLds(Wave& wave, const Transfer& transfer, const LdsPlaces& places) {
  tellObservers(wave, transfer, Region::Lds, {places.immediate, places.offsets, places.lanes});
  WaveChecks& checks = *wave.checks;
  if (!checks.group.launch.enabled) return;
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

void onLds(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent) {
  WaveChecks& checks = *wave.checks;
  GroupChecks& group = checks.group;
  const u32 immediate = addresses.base;
  const u32 first = extent.lowest + immediate;
  const u32 end = extent.highest + immediate + transfer.bytes;
  const LdsPlaces places{addresses.offsets, addresses.lanes, group.zones.of(first, end),
                         immediate,         first,           end,
                         transfer.bytes,    extent.pattern};
  if (group.mayRace)
    group.ldsRaces.add(wave, checks.counts, transfer, places,
                       checks.segment->loadsToLds ? kLoadQueue : kLdsQueue);
  if (group.ldsMarks.mayHaveMarks(places.zones) || checks.marked != nullptr || checks.segment->loadsToLds ||
      !checks.directLoads.empty() || !group.launch.observers.empty()) {
    examineLds(wave, transfer, LdsPlaces(places));  // a copy, so that the usual access keeps it in registers
  }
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
