// A profile's figures in words, for both the terminal and the page.
#include <fmt/format.h>

#include "cli/profile/profile.h"

namespace gcnkit::cli {
namespace {

std::string percent(u64 part, u64 whole) {
  if (whole == 0) return "";
  return part != 0 && 100 * part < whole ? "<1%" : fmt::format("{}%", 100 * part / whole);
}

std::string times(u64 actual, u64 least) {
  return least == 0 ? "" : fmt::format("{:.1f}x", static_cast<double>(actual) / static_cast<double>(least));
}

std::string count(u64 number) { return number == 0 ? "" : std::to_string(number); }

template <Unit... kChosen>
std::string executedBy(const Totals& totals) {
  return count((totals.executed[kChosen] + ...));
}

constexpr Column kColumns[] = {
    {"vector", "Vector instructions executed", executedBy<kVector>},
    {"matrix", "Matrix instructions executed", executedBy<kMatrix>},
    {"scalar", "Scalar instructions executed, with scalar loads", executedBy<kScalar, kScalarMemory>},
    {"memory", "Vector memory instructions executed", executedBy<kMemory>},
    {"LDS", "LDS instructions executed", executedBy<kLds>},
    {"control", "Branches, waits, nops and barriers executed", executedBy<kControl>},
    {"lanes", "The share of lanes that were active",
     [](const Totals& totals) { return percent(totals.activeLanes, totals.lanes); },
     [](const Totals& totals) { return 2 * totals.activeLanes < totals.lanes; }},
    {"banks", "LDS cycles, over those with no bank conflict",
     [](const Totals& totals) { return times(totals.ldsCycles, totals.leastLdsCycles); },
     [](const Totals& totals) { return totals.ldsCycles > totals.leastLdsCycles; }},
    {"segments", "64-byte segments of memory touched, over the fewest for the same bytes",
     [](const Totals& totals) { return times(totals.segments, totals.leastSegments); },
     [](const Totals& totals) { return 2 * totals.segments > 3 * totals.leastSegments; }},
    {"dropped", "Lanes whose access a buffer's range check dropped",
     [](const Totals& totals) { return count(totals.droppedLanes); }},
    {"live v/s", "Live vector and scalar registers", [](const Totals& totals) {
       return totals.instructions == 0 ? "" : fmt::format("{}/{}", totals.live.vector, totals.live.scalar);
     }}};

std::string describeOccupancy(const Profile& profile) {
  const Occupancy& occupancy = profile.occupancy;
  std::string text = fmt::format("{} of {} waves a SIMD", occupancy.wavesPerSimd, occupancy.mostWavesPerSimd);
  if (!occupancy.limit.empty()) text += fmt::format(", limited by {}", occupancy.limit);
  std::vector<std::string> savings;
  savings.reserve(profile.nextStep.savings.size());
  for (const auto& [resource, used, allowed] : profile.nextStep.savings)
    savings.push_back(fmt::format("{} of the {} {}", used - allowed, used, resource));
  if (savings.empty()) return text;
  return text + fmt::format("; for {}, free {}", profile.nextStep.wavesPerSimd, fmt::join(savings, " and "));
}

// Lines with no code do not break a run.
std::string describeNeverRun(const Profile& profile) {
  std::vector<std::string> runs;
  for (const Listing& listing : profile.listings) {
    const Listing::Line* first = nullptr;
    for (const Listing::Line& line : listing.lines) {
      if (line.totals.instructions == 0) continue;
      if (!line.totals.isNeverRun()) {
        first = nullptr;
        continue;
      }
      if (first == nullptr) {
        first = &line;
        runs.emplace_back();
      }
      runs.back() = fmt::format("{}{}{}{}", listing.name, listing.isSource ? ":" : "", first->label,
                                first == &line ? "" : '-' + line.label);
    }
  }
  constexpr std::size_t kMostRuns = 12;
  if (runs.size() > kMostRuns) {
    runs[kMostRuns - 1] = fmt::format("and {} more places", runs.size() - kMostRuns + 1);
    runs.resize(kMostRuns);
  }
  return fmt::format("{} of {} instructions{}{}", profile.totals.neverRun, profile.totals.instructions,
                     runs.empty() ? "" : ": ", fmt::join(runs, ", "));
}

}  // namespace

std::span<const Column> profileColumns() { return kColumns; }

std::vector<std::pair<std::string_view, std::string>> summaryOf(const Profile& profile) {
  const Totals& totals = profile.totals;
  std::vector<std::string> units;
  for (unsigned unit = 0; unit < kUnits; ++unit) {
    if (totals.executed[unit] != 0)
      units.push_back(fmt::format("{} {}", totals.executed[unit], kUnitNames[unit]));
  }
  std::vector<std::pair<std::string_view, std::string>> rows;
  rows.emplace_back("executed",
                    fmt::format("{} instructions: {}", totals.allExecuted(), fmt::join(units, ", ")));
  if (totals.lanes != 0) rows.emplace_back("lanes", percent(totals.activeLanes, totals.lanes) + " active");
  if (totals.ldsCycles != 0) {
    rows.emplace_back("LDS", fmt::format("{} cycles, of which {} are bank conflicts", totals.ldsCycles,
                                         totals.ldsCycles - totals.leastLdsCycles));
  }
  if (totals.segments != 0) {
    rows.emplace_back("memory", fmt::format("{} segments of 64 bytes, where the fewest would be {}",
                                            totals.segments, totals.leastSegments));
  }
  if (totals.droppedLanes != 0)
    rows.emplace_back("dropped", fmt::format("{} accesses of a lane, by range checks", totals.droppedLanes));
  rows.emplace_back("live", fmt::format("at most {} vector and {} scalar registers", totals.live.vector,
                                        totals.live.scalar));
  rows.emplace_back("occupancy", describeOccupancy(profile));
  if (totals.neverRun != 0) rows.emplace_back("never run", describeNeverRun(profile));
  return rows;
}

}  // namespace gcnkit::cli
