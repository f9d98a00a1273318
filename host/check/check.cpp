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
    checkFlow,           checkWaits,    checkGdsData, checkSpareWaits, checkBarrierStores, checkDescriptor,
    checkRegisterCounts, checkWaveSize, checkValues,  checkXnack,      checkHazards,
};

// A warning is mostly about a habit, and the same habit is all over a kernel.
constexpr unsigned kMostWarningsOfRule = 3;

bool isWaived(std::string_view rule, const SourcePlace& place) {
  return place.waives(rule) || isAllowedEverywhere(rule);
}

// Instructions that .rept or a loop in a compiler made from one line are one site.
std::string siteOf(const SourcePlace& place, u64 address) {
  std::string site;
  for (const SourceLine& line : place.lines) site += fmt::format(" {}:{}", line.file, line.line);
  return place.lines.empty() ? fmt::format(" {}", address) : site;
}

std::string siteOf(const Finding& finding, const SourcePlace& place) {
  const bool standsAtEntry = finding.rule == "metadata";  // as all of these do
  return std::string(finding.rule) + (standsAtEntry ? finding.message : "") + siteOf(place, finding.address);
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

void keepFirstWarnings(std::vector<Diagnostic>& diagnostics) {
  std::map<std::string, unsigned> total;
  for (const Diagnostic& one : diagnostics) total[one.rule] += one.severity == Severity::Warning;
  std::map<std::string, unsigned> seen;
  std::vector<Diagnostic> kept;
  for (Diagnostic& one : diagnostics) {
    const unsigned number = one.severity == Severity::Warning ? ++seen[one.rule] : 0;
    if (number > kMostWarningsOfRule) continue;
    if (number == kMostWarningsOfRule && total[one.rule] > number) {
      one.notes.push_back(
          {.message = fmt::format("this kernel has {} more of this warning, which --pedantic lists",
                                  total[one.rule] - number)});
    }
    kept.push_back(std::move(one));
  }
  diagnostics = std::move(kept);
}

void checkWaivers(const CodeObject& object, std::vector<Diagnostic>& diagnostics) {
  for (const auto& [line, rule] : object.sourceFacts().waivers) {
    if (isRule(rule)) continue;
    Diagnostic unknown{.severity = Severity::Warning,
                       .rule = "unknown-rule",
                       .place = SourcePlace{.lines = {line}},
                       .message = "this waives nothing: " + describeUnknownRule(rule)};
    if (!unknown.isWaived()) diagnostics.push_back(std::move(unknown));
  }
}

}  // namespace

const SourceFacts::Kernel* Subject::source() const {
  const SourceFacts::KernelsByEntry& kernels = object.sourceFacts().kernels;
  const auto found = kernels.find(kernel.entryAddress);
  return found != kernels.end() ? &found->second : nullptr;
}

std::string Subject::statementOf(const Node& node) const {
  return node.instruction().text + siteOf(object.place(node.address), node.address);
}

bool Subject::waives(std::string_view rule, u64 address) const {
  return isWaived(rule, object.place(address));
}

std::string Subject::where(u64 address, u64 from) const {
  const SourcePlace place = object.place(address);
  if (place.lines.empty()) return fmt::format("at {}+{:#x}", place.symbol, place.offset);
  const SourceLine& line = ownLines(place).front();
  const SourcePlace here = object.place(from);
  if (!here.lines.empty() && ownLines(here).front().file == line.file)
    return fmt::format("on line {}", line.line);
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
  CheckResult result{check::oneForEachSite(object, std::move(findings)), graph.instructions()};
  check::checkWaivers(object, result.diagnostics);
  if (!options.pedantic) check::keepFirstWarnings(result.diagnostics);
  return result;
}

}  // namespace gcnkit
