#include "emu/checks/races/direct_loads.h"

#include <fmt/core.h>

#include <ranges>

#include "emu/checks/races/report_race.h"
#include "emu/checks/state.h"
#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::checks {

bool DirectLoads::Load::fills(u32 address) const {
  const unsigned stride = std::bit_ceil(bytes);
  const u32 offset = address - start;
  return offset < end - start && (lanes >> offset / stride & 1) != 0 && offset % stride < bytes;
}

void DirectLoads::forgetLanded(const Counts& counts) {
  pending_.erase(pending_.begin(), std::ranges::find_if(pending_, [&](const Load& load) {
                   return counts.isPending(kLoadQueue, load.number);
                 }));
}

void DirectLoads::add(const isa::Instruction& instruction, const LdsPlaces& places, const Counts& counts) {
  forgetLanded(counts);
  const unsigned lane = std::countr_zero(places.lanes);
  pending_.push_back({&instruction, counts.issued[kLoadQueue], places.lanes,
                      places.address(lane) - lane * std::bit_ceil(places.bytes), places.end, places.bytes});
}

void DirectLoads::check(const Wave& wave, const Transfer& transfer, const LdsPlaces& places) {
  const Counts& counts = wave.checks->counts;
  forgetLanded(counts);
  // The latest load needs the strongest wait.
  for (const Load& load : pending_ | std::views::reverse) {
    if (places.first >= load.end || static_cast<i32>(places.end - load.start) <= 0) continue;
    const u32 shift = places.immediate + places.bytes - 1 - load.start;
    const u64 near = lanesWhere(wave, places.offsets, [&](Chunk offsets) {
      return offsets + shift < load.end - load.start + places.bytes - 1;
    });
    std::optional<u32> early;
    forEachLane(places.lanes & near, [&](unsigned lane) {
      for (u32 byte = 0; !early && byte < places.bytes; ++byte) {
        if (load.fills(places.address(lane) + byte)) early = places.address(lane) + byte;
      }
    });
    if (!early) continue;
    wave.checks->group.distrust();
    return report(wave, *transfer.instruction, "lds-direct", [&] {
      const Dispatch& dispatch = wave.group->dispatch();
      return Diagnostic{
          .message = fmt::format("{} {} LDS address {:#x} while a load into it may still be in flight",
                                 transfer.instruction->mnemonic, verbOf(transfer.direction), *early),
          .notes = {{dispatch.object.place(load.instruction->address), "loaded here"}},
          .fix = spellWait(dispatch.target, kLoadQueue, counts.issued[kLoadQueue] - load.number)};
    });
  }
}

}  // namespace gcnkit::emu::checks
