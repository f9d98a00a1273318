#include "harness/table.h"

#include <fmt/core.h>

#include <algorithm>

namespace gcnkit {
namespace {

using Row = std::vector<std::string>;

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
    if (tally.passed + tally.failed != 0 || !tally.skipReason.empty()) rows.push_back(cellsOf(tally, timed));
  }
  if (rows.size() == 1) return {};

  std::vector<std::size_t> widths(rows[0].size() - 1);
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  std::string table;
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) table += fmt::format("{:<{}}  ", row[at], widths[at]);
    table += row.back() + "\n";
  }
  return table;
}

}  // namespace gcnkit
