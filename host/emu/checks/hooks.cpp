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

void moveData(Wave& wave, const Transfer& transfer, const LdsPlaces& places) {
  LdsMarks& marks = wave.checks->group.ldsMarks;
  if (marks.mayHaveMarks(places.zones) || wave.checks->marked != nullptr)
    return marks.move(wave, transfer, places);
  places.move(wave, transfer);
}

LdsPlaces placesOf(const Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                   Extent extent) {
  const u32 immediate = addresses.base;
  const u32 first = extent.lowest + immediate;
  const u32 end = extent.highest + immediate + transfer.bytes;
  return {addresses.offsets, addresses.lanes, wave.checks->group.zones.of(first, end), immediate, first, end,
          transfer.bytes,    extent.pattern};
}

[[gnu::noinline]] void moveAnyLds(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                                  Extent extent) {
  tellObservers(wave, transfer, Region::Lds, addresses);
  WaveChecks& checks = *wave.checks;
  const LdsPlaces places = placesOf(wave, transfer, addresses, extent);
  if (!checks.group.launch.enabled) return places.move(wave, transfer);
  const bool direct = checks.segment != nullptr && checks.segment->loadsToLds;
  if (LdsRaces& races = checks.group.ldsRaces; checks.group.mayRace) {
    if (!races.hasRoom(wave)) races.makeRoom(wave);
    races.add(wave, checks.counts, transfer, places, direct ? kLoadQueue : kLdsQueue);
  }
  if (direct) {
    checks.directLoads.add(*transfer.instruction, places, checks.counts);
  } else if (!checks.directLoads.empty()) {
    checks.directLoads.check(wave, transfer, places);
  }
  moveData(wave, transfer, places);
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

[[gnu::flatten]] void moveLds(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                              Extent extent) {
  WaveChecks& checks = *wave.checks;
  GroupChecks& group = checks.group;
  const bool usual = checks.proof != nullptr || (checks.segment != nullptr && !checks.segment->loadsToLds &&
                                                 checks.directLoads.empty() && !group.launch.observesGlobal);
  if (!usual || !group.mayRace || !group.ldsRaces.hasRoom(wave)) [[unlikely]]
    return moveAnyLds(wave, transfer, addresses, extent);
  const LdsPlaces places = placesOf(wave, transfer, addresses, extent);
  group.ldsRaces.add(wave, checks.counts, transfer, places, kLdsQueue);
  moveData(wave, transfer, places);
}

void onScratch(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent) {
  tellObservers(wave, transfer, Region::Scratch, addresses);
  if (wave.checks->group.launch.enabled) wave.checks->scratch.access(wave, transfer, addresses, extent);
}

void onScalarLoad(Wave& wave, const isa::Instruction& instruction, Slot result, u64 address, unsigned bytes,
                  const AccessSite& allocation) {
  const LaunchChecks& launch = wave.checks->group.launch;
  if (launch.observesGlobal || launch.arguments.mayHaveMarks(address, bytes, allocation))
    onAnyScalarLoad(wave, instruction, result, address, bytes, allocation);
}

}  // namespace gcnkit::emu::checks
