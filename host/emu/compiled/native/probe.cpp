#include "emu/compiled/native/probe.h"

#include <algorithm>

#include "emu/compiled/native/uses.h"
#include "emu/dispatch.h"
#include "emu/entry_state.h"
#include "emu/float_environment.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::native {
namespace {

std::optional<LdsPattern> patternOf(std::span<const u32> addresses) {
  const u32 lowest = std::ranges::min(addresses.first(kChunkLanes));
  const u32 step = addresses[kChunkLanes] - addresses[0];
  LdsPattern pattern{.chunksAlike = true, .broadcast = static_cast<i32>(step) >= 0};
  for (unsigned lane = 0; lane < addresses.size(); ++lane) {
    const unsigned inChunk = lane % kChunkLanes;
    if (addresses[lane] - addresses[lane - inChunk] != addresses[inChunk] - addresses[0]) return {};
    pattern.offsets[inChunk] = addresses[inChunk] - lowest;
    pattern.chunksAlike &= addresses[lane] == addresses[inChunk];
    pattern.broadcast &= addresses[lane] == addresses[0] + lane / kChunkLanes * step;
  }
  constexpr u32 kMoreThanAnyLds = 1 << 20;
  return std::ranges::max(pattern.offsets) < kMoreThanAnyLds ? std::optional(pattern) : std::nullopt;
}

// What comes from memory has no pattern.
void scramble(Wave& wave, const Transfer& transfer) {
  const Slot rows = transfer.direction == isa::Direction::Load ? transfer.data : transfer.returned;
  for (unsigned at = 0; rows != 0 && at < (transfer.bytes + 3U) / 4 * kRow; ++at) {
    const u32 spread = (at + 1) * 0x9e3779b1;
    wave.file[rows + at] = spread * (spread >> 15);
  }
}

void loadArguments(Wave& wave, const op::ScalarLoad& load, const Allocation& arguments) {
  const ScalarAddress::Range range = load.address.find(wave.file);
  if (arguments.holds(range.address, 1)) {
    std::memcpy(wave.file + load.result, reinterpret_cast<const void*>(range.address),
                std::min<u64>(range.bytes, arguments.end() - range.address));
  }
}

}  // namespace

Guesses probe(Dispatch& dispatch, const Translation& translation) {
  if (dispatch.groups == 0) return {};
  const DefaultFloatEnvironment environment;
  Workgroup group(dispatch);
  group.start(0, false);
  const auto wave = std::make_unique<Wave>();
  wave->group = &group;
  setEntryState(*wave);

  Guesses guesses;
  for (const TranslatedBlock& block : translation.blocks()) {
    for (const auto [operation, at] : block.pieces()) {
      wave->write64(isa::kExec, wave->allLanes);
      if (isAnyOf<op::Lanes, op::ScalarAlu, op::ReadLane>(*operation)) {
        const Step* step = translation.steps() + operation->step;
        step->run(*wave, step);
      } else if (const auto* spread = std::get_if<op::Broadcast>(&operation->what)) {
        std::fill_n(wave->file + spread->row, kRow, spread->value.read32(*wave));
      } else if (const auto* load = std::get_if<op::ScalarLoad>(&operation->what)) {
        for (const Allocation& own : {dispatch.kernarg, dispatch.packet}) loadArguments(*wave, *load, own);
      } else if (const auto* access = std::get_if<op::LdsAccess>(&operation->what)) {
        if (const auto pattern = patternOf({wave->file + access->offsets, wave->size}))
          guesses.ldsPatterns[operation] = *pattern;
      } else if (const std::optional<Move> move = moveOf(*operation)) {
        const u32* const low = wave->file + move->addressSlots[0];
        if (low[wave->size - 1] - low[0] == (wave->size - 1) * move->transfer->bytes)
          guesses.consecutive.insert(operation);
      }
      std::visit(
          [&](const auto& what) {
            if constexpr (requires { what.transfer; }) scramble(*wave, what.transfer);
          },
          operation->what);
    }
  }
  return guesses;
}

}  // namespace gcnkit::emu::native
