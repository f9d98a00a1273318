#include "harness/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/table.h"

namespace gcnkit {
namespace {

std::string verdict(const Tally& tally) {
  if (tally.failed != 0) return "FAILED";
  return tally.passed != 0 ? "passed" : "not on this target: " + tally.skipReason;
}

Row cellsOf(const Tally& tally, bool timed) {
  const Platform& platform = *tally.platform;
  Row row = {tally.kernel,        platform.target.text(),         std::to_string(platform.waveSize),
             platform.deviceName, std::to_string(tally.launches), std::to_string(tally.values)};
  if (tally.largestSeconds > 0) {
    row.push_back(fmt::format("{:.1f} us", tally.largestSeconds * 1e6));
    row.push_back(
        fmt::format("{:.1f} GB/s", static_cast<double>(tally.largestBytes) / tally.largestSeconds / 1e9));
  } else if (timed) {
    row.insert(row.end(), 2, "-");
  }
  row.push_back(verdict(tally));
  return row;
}

}  // namespace

std::string renderTable(const std::vector<Tally>& tallies) {
  const bool timed =
      std::ranges::any_of(tallies, [](const Tally& tally) { return tally.largestSeconds > 0; });
  std::vector<Row> rows = {{"kernel", "target", "wave", "device", "launches", "values"}};
  if (timed) rows[0].insert(rows[0].end(), {"time", "bandwidth"});
  rows[0].emplace_back("result");
  for (const Tally& tally : tallies) {
    if (tally.hadTest()) rows.push_back(cellsOf(tally, timed));
  }
  return rows.size() == 1 ? "" : formatTable(rows);
}

}  // namespace gcnkit
