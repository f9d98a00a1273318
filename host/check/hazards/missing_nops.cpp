#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "check/hazards/distances.h"

namespace gcnkit::check::hazards {
namespace {

constexpr unsigned kLongestNop = 16;

std::string counted(unsigned count, Clock clock) {
  return fmt::format("{} {}{}", count, clock == Clock::WaitStates ? "wait state" : "vector instruction",
                     count == 1 ? "" : "s");
}

std::string nopFix(const Subject& subject, const Distances& distances, const Node& node, unsigned missing) {
  const bool leadsBlock = &node == subject.graph.blocks()[node.block].nodes.data();
  const Node* nop = leadsBlock ? nullptr : &node - 1;
  if (nop == nullptr || nop->name() != "s_nop") return spellNops(missing);
  return fmt::format("{} in place of the {} {}", spellNops(distances.profile(*nop).waitStates + missing),
                     nop->instruction().text, subject.where(nop->address, node.address));
}

std::string fixOf(const Subject& subject, const Distances& distances, const Node& node,
                  const Shortfall& shortfall) {
  if (shortfall.rule->clock == Clock::WaitStates)
    return nopFix(subject, distances, node, shortfall.missing());
  if (shortfall.rule->clock == Clock::Results) return depctr::spell(depctr::kVaVdst, subject.target);
  return shortfall.later->has(tag::Permlane) ? "v_mov_b32 v0, v0" : "v_nop";
}

Finding describe(const Subject& subject, const Distances& distances, const Node& node,
                 const Shortfall& shortfall) {
  const Rule& rule = *shortfall.rule;
  const Touch& earlier = *shortfall.earlier;
  const std::string use = fmt::format(fmt::runtime(rule.use), nameOverlap(earlier, *shortfall.later));
  Finding finding{
      .severity = shortfall.doubt.empty() ? Severity::Error : Severity::Warning,
      .rule = rule.name,
      .address = node.address,
      .message = fmt::format("{} too soon after {}: it needs {} in between, and has {}", use,
                             shortfall.first->name(), counted(shortfall.needs, rule.clock), shortfall.has),
      .fix = fixOf(subject, distances, node, shortfall)};
  std::string note = earlier.has(tag::ActiveLanes) ? "issued here"
                     : earlier.has(tag::Read)      ? "read here"
                                                   : "written here";
  if (!shortfall.doubt.empty()) note += fmt::format("; {}", shortfall.doubt);
  finding.notes.push_back({shortfall.first->address, std::move(note)});
  return finding;
}

}  // namespace

std::string spellNops(unsigned waitStates) {
  std::string text;
  for (; waitStates > kLongestNop; waitStates -= kLongestNop)
    text += fmt::format("s_nop {} and ", kLongestNop - 1);
  return text + fmt::format("s_nop {}", waitStates - 1);
}

void checkDistances(const Subject& subject, Distances& distances, Findings& findings) {
  const auto weight = [](const Shortfall& shortfall) {
    return std::tuple(shortfall.doubt.empty(), shortfall.missing(), shortfall.needs);
  };
  const bool trustsManual = !subject.options.pedantic && !subject.object.isCompiled();
  std::vector<Shortfall> found;
  for (const Node& node : subject.graph.nodes()) {
    found.clear();
    distances.findShortfalls(node, found);
    // Only the worst is shown, so a waived one must not hide the rest.
    std::erase_if(found, [&](const Shortfall& one) {
      return (trustsManual && one.doubt == kManualSaysNone) || subject.waives(one.rule->name, node.address);
    });
    if (found.empty()) continue;
    const Shortfall& worst = *std::ranges::max_element(found, {}, weight);
    findings.push_back(describe(subject, distances, node, worst));
    // What the fix would also mend is not reported again.
    if (worst.doubt.empty()) distances.insertBefore(node, worst.rule->clock, worst.missing());
  }
}

}  // namespace gcnkit::check::hazards
