#include "emu/compiled/native/writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/compiled/native/function_writer.h"
#include "emu/compiled/native/probe.h"

namespace gcnkit::emu::native {
namespace {

// How many instructions get a second copy, without blends. Those in loops come first.
constexpr unsigned kMostCopiedInLoops = 1536;
constexpr unsigned kMostCopied = 512;

// Between a backward branch and its target.
std::vector<bool> blocksInLoops(const std::vector<TranslatedBlock>& blocks) {
  std::vector<bool> inLoop(blocks.size());
  u64 earliest = ~u64{0};
  for (std::size_t index = blocks.size(); index-- > 0;) {
    const auto& last = blocks[index].exit().what;
    if (const auto* branch = std::get_if<op::Branch>(&last)) earliest = std::min(earliest, branch->target);
    if (const auto* jump = std::get_if<op::Goto>(&last)) earliest = std::min(earliest, jump->target);
    inLoop[index] = earliest <= blocks[index].start.address;
  }
  return inLoop;
}

std::vector<Plan> plansFor(const std::vector<TranslatedBlock>& blocks, Effort effort) {
  std::vector<Plan> plans(blocks.size(), {effort});
  if (effort == Effort::Plain) return plans;
  const std::vector<bool> inLoop = blocksInLoops(blocks);
  unsigned copied = 0;
  for (const bool loops : {true, false}) {
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      const unsigned total = copied + blocks[index].instructions;
      if (inLoop[index] != loops || total > (loops ? kMostCopiedInLoops : kMostCopied)) continue;
      plans[index].copiedForFullExec = true;
      copied = total;
    }
  }
  return plans;
}

// The rest may reach a register that no operand names, or code that has not been translated.
bool readsOnlyItsOperands(const Operation& operation) {
  using namespace op;
  return isAnyOf<Advice, Lanes, ScalarAlu, Broadcast, ImageAddress, ReadLane, WriteLane, Gather, Scatter,
                 GlobalAccess, WideAccess, ScratchAccess, LdsAccess, BufferAccess, ScalarLoad, WholeWave,
                 Transpose, Unpack, MoveDoubles, Product, Fence, Sleep, Signal, Barrier, SetMode, End, Goto,
                 Branch>(operation);
}

// The registers whose values are ever read outside the loop that gave them, if that can be known.
std::optional<std::set<Slot>> rowsToKeep(Source& prelude, const Translation& translation,
                                         const std::vector<Plan>& plans) {
  std::set<Slot> rows;
  for (auto plan = plans.begin(); const TranslatedBlock& block : translation.blocks()) {
    for (const LoweredInstruction* lowered : block.code) {
      if (!std::ranges::all_of(lowered->operations, readsOnlyItsOperands)) return {};
    }
    FunctionWriter writer(prelude, translation, block, *plan++);
    writer.write();
    rows.insert(writer.rowsRead().begin(), writer.rowsRead().end());
  }
  return rows;
}

}  // namespace

Source preludeFor(unsigned waveSize) {
  static_assert(sizeof(AccessSite) == 32 && offsetof(AccessSite, stride) == 24,
                "native_memory.inc has a copy");
  Source source;
  source.append(fmt::format(
      "constexpr unsigned kWaveSize = {}, kHostLanes = {}, kRow = {}, kFileOffset = {}, kFuelOffset = {}, "
      "kNextOffset = {},\n"
      "kWatchedOffset = {}, kLdsOffset = {}, kSitesOffset = {}, kReadLdsOffset = {};\n",
      waveSize, kHostLanes, kRow, offsetof(Wave, file), offsetof(Wave, fuel), offsetof(Wave, nextInGang),
      offsetof(Wave, watched), offsetof(Wave, lds), offsetof(Wave, sites), offsetof(Wave, readLds)));
  source.include("emu/compiled/embedded/native.inc");
  return source;
}

std::vector<WrittenBlock> writeBlocks(Source& prelude, const Translation& translation, Effort effort,
                                      Dispatch& dispatch) {
  std::vector<Plan> plans = plansFor(translation.blocks(), effort);
  const LdsPatterns patterns =
      effort == Effort::Tuned ? guessLdsPatterns(dispatch, translation) : LdsPatterns{};
  for (Plan& plan : plans) plan.ldsPatterns = &patterns;
  const auto keptRows = effort == Effort::Tuned ? rowsToKeep(prelude, translation, plans) : std::nullopt;
  std::vector<WrittenBlock> written;
  for (auto plan = plans.begin(); const TranslatedBlock& block : translation.blocks()) {
    if (keptRows) plan->keptRows = &*keptRows;
    written.push_back(FunctionWriter(prelude, translation, block, *plan++).write());
  }
  return written;
}

}  // namespace gcnkit::emu::native
