#include "check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "check/rules.h"

namespace gcnkit {
namespace check {
namespace {

constexpr void (*kFamilies[])(const Subject&, Findings&) = {
    checkFlow,     checkWaits,  checkSpareWaits, checkBarrierStores, checkDescriptor,
    checkWaveSize, checkValues, checkXnack,      checkHazards,
};

bool isWaived(std::string_view rule, const SourcePlace& place) {
  return Diagnostic{.rule = std::string(rule), .place = place}.isWaived();
}

// Instructions that .rept or a loop in a compiler made from one line are one site.
std::string siteOf(const Finding& finding, const SourcePlace& place) {
  std::string site(finding.rule);
  if (finding.rule == "metadata") site += finding.message;  // these all stand at the entry
  for (const SourceLine& line : place.lines) site += fmt::format(" {}:{}", line.file, line.line);
  return place.lines.empty() ? fmt::format("{} {}", site, finding.address) : site;
}

Diagnostic diagnose(const CodeObject& object, Finding& finding, SourcePlace place) {
  Diagnostic diagnostic{.severity = finding.severity,
                        .rule = std::string(finding.rule),
                        .place = std::move(place),
                        .message = std::move(finding.message)};
  for (Finding::Remark& note : finding.notes) {
    diagnostic.notes.push_back({object.place(note.address), std::move(note.message)});
  }
  diagnostic.fix = std::move(finding.fix);
  return diagnostic;
}

std::vector<Diagnostic> oneForEachSite(const CodeObject& object, Findings findings) {
  std::multimap<u64, Finding*> byAddress;
  for (Finding& finding : findings) byAddress.emplace(finding.address, &finding);
  struct Site {
    std::size_t diagnostic;
    u64 lastAddress;
  };
  std::map<std::string, Site> sites;
  std::vector<Diagnostic> diagnostics;
  for (const auto& [address, found] : byAddress) {
    Finding& finding = *found;
    SourcePlace place = object.place(finding.address);
    if (isWaived(finding.rule, place)) continue;
    const auto [entry, isNew] =
        sites.try_emplace(siteOf(finding, place), diagnostics.size(), finding.address);
    if (isNew) {
      diagnostics.push_back(diagnose(object, finding, std::move(place)));
      continue;
    }
    Diagnostic& shown = diagnostics[entry->second.diagnostic];
    const auto count =
        shown.count + (std::exchange(entry->second.lastAddress, finding.address) != finding.address);
    if (finding.severity > shown.severity) shown = diagnose(object, finding, std::move(place));
    shown.count = count;
  }
  return diagnostics;
}

}  // namespace

bool Subject::waives(std::string_view rule, u64 address) const {
  return isWaived(rule, object.place(address));
}

std::string Subject::where(u64 address, u64 from) const {
  const SourcePlace place = object.place(address);
  if (place.lines.empty()) return fmt::format("at {}+{:#x}", place.symbol, place.offset);
  const SourceLine& line = place.lines.front();
  const std::vector<SourceLine> here = object.place(from).lines;
  if (!here.empty() && here.front().file == line.file) return fmt::format("on line {}", line.line);
  return fmt::format("at {}:{}", line.file, line.line);
}

}  // namespace check

bool CheckResult::hasErrors() const {
  return std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity) != diagnostics.end();
}

CheckResult checkKernel(const CodeObject& object, const Kernel& kernel, const CheckOptions& options) {
  const check::Graph graph(object, kernel);
  const check::Subject subject{object, kernel, *object.targetId().target, options, graph};
  check::Findings findings;
  for (const auto family : check::kFamilies) family(subject, findings);
  return {check::oneForEachSite(object, std::move(findings)), graph.instructions()};
}

}  // namespace gcnkit
