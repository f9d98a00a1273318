// One HTML page with no script, which loads nothing.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "check/json_text.h"
#include "cli/profile/profile.h"

namespace gcnkit::cli {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --faint: #8882; --dim: #777; --blue: #3b7dd8; --amber: #d98a1f; --red: #d8433b }
body { font: 14px/1.45 system-ui, sans-serif; margin: 2em }
h1, h3, dd, p { overflow-wrap: anywhere }
h2 { margin-top: 2em; border-bottom: 1px solid var(--faint) }
nav a { margin-right: 1em }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1.2em }
dt, figcaption, .note, .label { color: var(--dim) }
dd { margin: 0 }
.charts { display: flex; flex-wrap: wrap; gap: 1em 3em }
figure { margin: 0; flex: 1 1 22em; max-width: 44em }
figure table, svg { width: 100%; margin-top: .5em }
svg { height: 9em; background: var(--faint) }
polyline { fill: none; stroke-width: 2; vector-effect: non-scaling-stroke }
.vector { stroke: var(--blue); color: var(--blue) }
.scalar { stroke: var(--amber); color: var(--amber) }
.bar { height: .8em; background: var(--blue) }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0 .5em; text-align: right; white-space: pre }
.listing th { position: sticky; top: 0; background: Canvas; box-shadow: 0 1px var(--dim) }
.listing tbody tr:hover { background: var(--faint) }
.listing .code { font: 13px ui-monospace, monospace; text-align: left; white-space: pre-wrap; min-width: 40ch }
.listing td { vertical-align: baseline; border-top: 1px solid #8881 }
.never .code { background: color-mix(in srgb, var(--amber) 22%, transparent) }
.costly { color: var(--red); font-weight: 600 }
</style>
)";

std::string escaped(llvm::StringRef text) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  llvm::printHTMLEscaped(jsonText(text).getAsString().value_or(""), stream);
  return result;
}

std::string bar(u64 part, u64 whole) {
  if (part == 0) return "";
  return fmt::format(R"(<div class="bar" style="width:{}%"></div>)", std::max<u64>(1, 100 * part / whole));
}

std::string unitChart(const Totals& totals) {
  std::string html = "<figure><figcaption>Instructions executed, by unit</figcaption><table>";
  for (unsigned unit = 0; unit < kUnits; ++unit) {
    html += fmt::format(R"(<tr><td>{}<td>{}<td style="width:100%">{})", kUnitNames[unit],
                        totals.executed[unit], bar(totals.executed[unit], std::ranges::max(totals.executed)));
  }
  return html + "</table></figure>\n";
}

std::string liveChart(const Profile& profile) {
  const LiveRegisters most = profile.totals.live;
  const unsigned top = std::max(most.vector, most.scalar) + 1;
  const auto line = [&](std::string_view kind, unsigned LiveRegisters::* count) {
    std::string points;
    for (std::size_t index = 0; const LiveRegisters& live : profile.liveByAddress) {
      points += fmt::format("{0},{2} {1},{2} ", index, index + 1, top - live.*count);
      ++index;
    }
    return fmt::format(R"(<polyline class="{}" points="{}"/>)", kind, points);
  };
  return fmt::format(
      R"(<figure><figcaption>Live registers from first instruction to last: <span class="vector">vector, at most {}</span>; )"
      R"(<span class="scalar">scalar, at most {}</span></figcaption><svg role="img" aria-label="Live registers" )"
      R"(viewBox="0 0 {} {}" preserveAspectRatio="none">{}{}</svg></figure>)",
      most.vector, most.scalar, profile.liveByAddress.size(), top, line("scalar", &LiveRegisters::scalar),
      line("vector", &LiveRegisters::vector));
}

std::string listingTable(const Listing& listing, const Totals& kernel) {
  std::vector<Column> columns;
  std::ranges::copy_if(profileColumns(), std::back_inserter(columns),
                       [&](const Column& column) { return !column.text(kernel).empty(); });
  u64 most = 0;
  for (const Listing::Line& line : listing.lines) most = std::max(most, line.totals.allExecuted());

  std::string html =
      fmt::format(R"(<h3>{}</h3><table class="listing"><thead><tr><th>executed)", escaped(listing.name));
  for (const Column& column : columns)
    html += fmt::format(R"(<th title="{}">{})", column.meaning, column.heading);
  html += "<th><th></thead><tbody>\n";
  for (const auto& [label, text, totals] : listing.lines) {
    html +=
        totals.isNeverRun() ? R"(<tr class="never"><td>never)" : "<tr><td>" + bar(totals.allExecuted(), most);
    for (const Column& column : columns)
      html += (column.isCostly(totals) ? R"(<td class="costly">)" : "<td>") + escaped(column.text(totals));
    html += fmt::format(R"(<td class="label">{}<td class="code">{}</td></tr>)", label, escaped(text)) + '\n';
  }
  return html + "</tbody></table>\n";
}

}  // namespace

std::string renderPage(std::span<const Profile> profiles) {
  std::string html = fmt::format(
      "{0}<title>Profile of {1}</title>\n<h1>Profile of {1}</h1>\n<p>{2}</p>\n"
      R"(<p class="note">Counted on gcnkit's emulator by documented rules. These are not GPU times.</p><nav>)",
      kHead, escaped(profiles.front().kernel), escaped(profiles.front().launch));
  for (std::size_t index = 0; profiles.size() > 1 && index < profiles.size(); ++index)
    html += fmt::format(R"(<a href="#target{}">{}</a>)", index, profiles[index].target);
  html += "</nav>\n";
  for (std::size_t index = 0; const Profile& profile : profiles) {
    html +=
        fmt::format(R"(<h2 id="target{}">{}, wave{}</h2><dl>)", index++, profile.target, profile.waveSize);
    for (const auto& [label, sentence] : summaryOf(profile))
      html += fmt::format("<dt>{}<dd>{}", label, escaped(sentence));
    html +=
        fmt::format(R"(</dl><div class="charts">{}{}</div>)", unitChart(profile.totals), liveChart(profile));
    for (const Listing& listing : profile.listings) html += listingTable(listing, profile.totals);
  }
  html += "<h2>Columns</h2><dl>";
  for (const Column& column : profileColumns())
    html += fmt::format("<dt>{}<dd>{}", column.heading, column.meaning);
  return html + "</dl>\n</html>\n";
}

}  // namespace gcnkit::cli
