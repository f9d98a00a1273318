#include "emu/compiled/native/tile_loads.h"

#include <fmt/format.h>

namespace gcnkit::emu::native {

std::string TileLoads::newName() { return fmt::format("loads{}", names_++); }

TileLoads::Written TileLoads::read(Load load) {
  const op::LdsAccess& access = load.access;
  Written early;
  u64& end = broadcastEnds_[access.offsets];
  end = std::max(end, u64{access.immediate} + access.transfer.bytes);
  std::string& name = broadcasts_[access.offsets];
  if (name.empty()) {
    name = newName();
    early.before = fmt::format("const Broadcasts {}(wave, s + {});\n", name, access.offsets);
  }
  for (unsigned byte = 0; byte < access.transfer.bytes; byte += sizeof(u32))
    early.dwords.push_back(fmt::format("{}.at(i, {})", name, access.immediate + byte));
  return early;
}

// The first load of a group makes them all. Its table is written when the loop closes.
TileLoads::Written TileLoads::stage(Load load, const std::string& mask, std::size_t call) {
  const op::LdsAccess& access = load.access;
  const unsigned dwords = access.transfer.bytes / sizeof(u32);
  Written early;
  Group& group = groups_[{load.pattern, dwords, mask}];
  if (group.name.empty()) {
    group.name = newName();
    early.before =
        fmt::format("stage<{0}, {1}, {2}>(staged, wave, {3}, {3}From, sizeof {3} / sizeof *{3}, calls);\n",
                    dwords, load.pattern.chunksAlike, fmt::join(load.pattern.offsets, ", "), group.name);
  }
  Run& run = group.runs[access.offsets];
  ++run.count;
  run.highest = std::max(run.highest, access.immediate);
  run.loads += fmt::format("{{{}, {}, {}, {}}}, ", access.immediate, rows_, call, access.transfer.data);
  while (early.dwords.size() < dwords) early.dwords.push_back(fmt::format("staged[{}][i]", rows_++));
  return early;
}

void TileLoads::loopClosed() {
  broadcasts_.clear();
  for (const auto& [key, group] : std::exchange(groups_, {})) {
    std::string loads;
    std::string runs;
    for (unsigned first = 0; const auto& [address, run] : group.runs) {
      loads += run.loads;
      runs +=
          fmt::format("{{{}Each + {}, {}, {}, {}}}, ", group.name, first, run.count, address, run.highest);
      first += run.count;
    }
    tables_ += fmt::format(
        "static constexpr StagedLoad {0}Each[] = {{{1}}};\nstatic constexpr StagedRun {0}[] = {{{2}}};\n"
        "u32 {0}From[{3}] = {{}};\n",
        group.name, loads, runs, group.runs.size());
  }
}

std::string TileLoads::takeConditions() {
  std::string conditions;
  for (const auto [row, end] : std::exchange(broadcastEnds_, {}))
    conditions += fmt::format(" && areBroadcasts(wave, s + {}, {})", row, end);
  return conditions;
}

std::string TileLoads::declarations() const {
  return rows_ == 0 ? "" : fmt::format("{}alignas(64) StagedRow staged[{}];\n", tables_, rows_);
}

}  // namespace gcnkit::emu::native
