#include "emu/findings.h"

#include <fmt/core.h>

#include <algorithm>

namespace gcnkit::emu {
namespace {

// One missing barrier in an unrolled loop is found at hundreds of instructions.
constexpr unsigned kMostSitesOfRule = 10;

// The instructions of a .rept, or of one line of C, are one site.
bool sharesLine(const Diagnostic& a, const Diagnostic& b) {
  return a.rule == b.rule && a.severity == b.severity && a.place && b.place && !a.place->lines.empty() &&
         a.place->lines == b.place->lines;
}

}  // namespace

void Findings::add(Site site, u64 group, const std::function<Diagnostic()>& describe) {
  const std::lock_guard guard(lock_);
  Entry& entry = entries_[site];
  ++entry.count;
  if (group >= entry.group) return;
  entry.group = group;
  entry.diagnostic = describe();
  entry.diagnostic.rule = site.rule;
}

std::vector<Diagnostic> Findings::take() {
  struct Tally {
    unsigned sites = 0;
    std::size_t lastShown = 0;
  };
  std::map<std::pair<std::string_view, Severity>, Tally> tallies;
  std::vector<Diagnostic> diagnostics;
  for (auto& [site, entry] : entries_) {
    if (entry.diagnostic.isWaived()) continue;
    const auto same = std::ranges::find_if(
        diagnostics, [&](const Diagnostic& shown) { return sharesLine(shown, entry.diagnostic); });
    if (same != diagnostics.end()) {
      same->count += entry.count;
      continue;
    }
    Tally& tally = tallies[{site.rule, entry.diagnostic.severity}];
    if (++tally.sites > kMostSitesOfRule) continue;
    tally.lastShown = diagnostics.size();
    entry.diagnostic.count = entry.count;
    diagnostics.push_back(std::move(entry.diagnostic));
  }
  for (const auto& [rule, tally] : tallies) {
    if (tally.sites <= kMostSitesOfRule) continue;
    diagnostics[tally.lastShown].notes.push_back(
        {.message = fmt::format("{} more instructions break this rule", tally.sites - kMostSitesOfRule)});
  }
  return diagnostics;
}

}  // namespace gcnkit::emu
