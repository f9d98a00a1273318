#include "emu/compiled/native/writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/compiled/cache.h"
#include "emu/compiled/native/function_writer.h"
#include "emu/compiled/native/probe.h"
#include "emu/compiled/native/uses.h"

namespace gcnkit::emu::native {
namespace {

// What may be written again, for when all lanes are active and as streams. Blocks in loops come first. To
// clang a loop over lanes costs as much as several instructions, and each block or access starts one.
constexpr unsigned kMostCopiedInLoops = 2048;
constexpr unsigned kMostCopied = 1024;
constexpr unsigned kCostOfLoop = 16;
constexpr unsigned kMostStreamedAccesses = 24;

// For each block, no more than the lowest address that a wave can reach after it.
std::vector<u64> lowestAfter(const std::vector<TranslatedBlock>& blocks) {
  constexpr u64 kNone = ~u64{0};
  const auto lowestNext = [](const TranslatedBlock& block) {
    const u64 next = isAnyOf<op::End>(block.exit()) ? kNone : block.code.back()->next().address;
    if (const auto* branch = std::get_if<op::Branch>(&block.exit().what))
      return std::min(next, branch->target);
    const auto* jump = std::get_if<op::Goto>(&block.exit().what);
    return jump != nullptr ? jump->target : next;
  };
  // From all the blocks at or past an address: first in one step, and then in any number.
  std::map<u64, u64> lowestFrom{{kNone, kNone}};
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    const u64 lowest = std::min({lowestFrom.begin()->second, lowestNext(*block), block->start.address});
    lowestFrom[block->start.address] = lowest;
  }
  for (auto& [address, lowest] : lowestFrom)
    lowest = std::min(lowest, lowestFrom.lower_bound(lowest)->second);

  std::vector<u64> lowest;
  lowest.reserve(blocks.size());
  for (const TranslatedBlock& block : blocks)
    lowest.push_back(lowestFrom.lower_bound(lowestNext(block))->second);
  return lowest;
}

std::vector<Plan> plansFor(const std::vector<TranslatedBlock>& blocks, Effort effort) {
  std::vector<Plan> plans(blocks.size(), {.effort = effort});
  if (effort == Effort::Plain) return plans;
  const std::vector<u64> lowest = lowestAfter(blocks);
  std::size_t copied = 0;
  std::size_t streamed = 0;
  for (const bool loops : {true, false}) {
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      const TranslatedBlock& block = blocks[index];
      if ((lowest[index] <= block.start.address) != loops) continue;
      const std::size_t accesses = std::ranges::count_if(block.pieces(), [](Piece piece) {
        return isAnyOf<op::GlobalAccess, op::WideAccess, op::BufferAccess>(*piece.operation);
      });
      const std::size_t cost = block.instructions + (1 + accesses) * kCostOfLoop;
      if (copied + cost > (loops ? kMostCopiedInLoops : kMostCopied)) continue;
      copied += cost;
      plans[index].copiedForFullExec = true;
      plans[index].mayStream = streamed + accesses <= kMostStreamedAccesses;
      if (plans[index].mayStream) streamed += accesses;
    }
  }
  return plans;
}

// The registers whose values are ever read outside the loop that gave them, if that can be known.
std::optional<std::set<Slot>> rowsToKeep(Source& prelude, const Translation& translation,
                                         const std::vector<Plan>& plans) {
  if (!namesAllItReads(translation)) return {};
  std::set<Slot> rows;
  for (auto plan = plans.begin(); const TranslatedBlock& block : translation.blocks()) {
    FunctionWriter writer(prelude, translation, block, *plan++);
    writer.write();
    rows.insert(writer.rowsRead().begin(), writer.rowsRead().end());
  }
  return rows;
}

void findNeeds(const Translation& translation, std::vector<Plan>& plans) {
  const std::vector<TranslatedBlock>& blocks = translation.blocks();
  std::map<Slot, u64> lastNeed;
  for (const TranslatedBlock& block : blocks) {
    for (const Slot slot : slotsNeededBy(block.pieces(), translation.waveSize()))
      lastNeed[slot] = block.start.address;
  }
  const std::vector<u64> lowest = lowestAfter(blocks);
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    if (!plans[index].mayStream) continue;
    std::set<Slot>& needed = plans[index].neededLater.emplace();
    for (const auto [slot, address] : lastNeed) {
      if (address >= lowest[index]) needed.insert(slot);
    }
  }
}

}  // namespace

unsigned hostLanes() {
  static const unsigned lanes = hostCpu().find("avx512f") != std::string::npos ? 16 : 8;
  return lanes;
}

Source preludeFor(unsigned waveSize) {
  static_assert(sizeof(AccessSite) == 32 && offsetof(AccessSite, stride) == 24,
                "native_memory.inc has a copy");
  const std::pair<std::string_view, std::size_t> constants[] = {
      {"kWaveSize", waveSize},
      {"kHostLanes", hostLanes()},
      {"kRow", kRow},
      {"kExec", isa::kExec},
      {"kTemporaryRows", kTemporaryRows},
      {"kFileOffset", offsetof(Wave, file)},
      {"kFuelOffset", offsetof(Wave, fuel)},
      {"kNextOffset", offsetof(Wave, nextInGang)},
      {"kWatchedOffset", offsetof(Wave, watched)},
      {"kLdsOffset", offsetof(Wave, lds)},
      {"kSitesOffset", offsetof(Wave, sites)},
      {"kReadLdsOffset", offsetof(Wave, readLds)},
  };
  Source source;
  for (const auto& [name, value] : constants)
    source.append(fmt::format("constexpr unsigned {} = {};\n", name, value));
  source.include("emu/compiled/embedded/native.inc");
  return source;
}

std::vector<WrittenBlock> writeBlocks(Source& prelude, const Translation& translation, Effort effort,
                                      Dispatch& dispatch) {
  std::vector<Plan> plans = plansFor(translation.blocks(), effort);
  const Guesses guesses = effort == Effort::Tuned ? probe(dispatch, translation) : Guesses{};
  for (Plan& plan : plans) plan.guesses = &guesses;
  const auto keptRows = effort == Effort::Tuned ? rowsToKeep(prelude, translation, plans) : std::nullopt;
  if (keptRows) findNeeds(translation, plans);
  std::vector<WrittenBlock> written;
  for (auto plan = plans.begin(); const TranslatedBlock& block : translation.blocks()) {
    if (keptRows) plan->keptRows = &*keptRows;
    written.push_back(FunctionWriter(prelude, translation, block, *plan++).write());
  }
  return written;
}

}  // namespace gcnkit::emu::native
