#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "check/colour.h"
#include "cli/profile/profile.h"

namespace gcnkit::cli {
namespace {

constexpr std::size_t kMostRows = 40;

using Lines = std::vector<const Listing::Line*>;

// The lines that executed most, in their own order.
Lines busiest(Lines lines) {
  if (lines.size() <= kMostRows) return lines;
  std::ranges::sort(lines, std::greater(),
                    [](const auto* line) { return std::pair(line->totals.allExecuted(), line); });
  lines.resize(kMostRows);
  std::ranges::sort(lines);
  return lines;
}

std::string renderListing(const Listing& listing) {
  Lines ran;
  for (const Listing::Line& line : listing.lines) {
    if (line.totals.allExecuted() != 0) ran.push_back(&line);
  }
  const Lines lines = busiest(ran);
  if (lines.empty()) return "";

  std::vector<std::string> rows(lines.size() + 1);
  for (const Column& column : profileColumns()) {
    std::size_t width = 0;
    for (const auto* line : lines) width = std::max(width, column.text(line->totals).size());
    if (width == 0) continue;
    width = std::max(width, column.heading.size()) + 2;
    rows[0] += fmt::format("{:>{}}", column.heading, width);
    for (std::size_t row = 0; row < lines.size(); ++row) {
      const std::string cell = fmt::format("{:>{}}", column.text(lines[row]->totals), width);
      rows[row + 1] += column.isCostly(lines[row]->totals) ? paint(stdout, Colour::Red, cell) : cell;
    }
  }
  std::string text = '\n' + paint(stdout, Colour::Bold, rows[0] + "  " + listing.name) + '\n';
  for (std::size_t row = 0; row < lines.size(); ++row) {
    text += fmt::format("{}  {:>{}} | {}\n", rows[row + 1], lines[row]->label, lines.back()->label.size(),
                        llvm::StringRef(lines[row]->text).trim().str());
  }
  if (lines.size() < ran.size())
    text += fmt::format("  These are the busiest {} of {} lines. --html and --json have all.\n", lines.size(),
                        ran.size());
  return text;
}

}  // namespace

std::string renderText(const Profile& profile) {
  std::string text = fmt::format("{}, wave{}, on {}\n", paint(stdout, Colour::Bold, profile.target),
                                 profile.waveSize, profile.device);
  for (const auto& [label, sentence] : summaryOf(profile))
    text += fmt::format("  {:<10} {}\n", label, sentence);
  for (const Listing& listing : profile.listings) text += renderListing(listing);
  return text;
}

}  // namespace gcnkit::cli
