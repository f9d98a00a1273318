#include <fmt/core.h>

#include <algorithm>

#include "check/data_flow.h"
#include "check/rules.h"
#include "check/waits/scoreboard.h"

namespace gcnkit::check {
namespace {

std::string whyStillPending(const Subject& subject, const Pending& pending) {
  const u64 load = pending.load->address;
  if (pending.lastWait == nullptr) return "loaded here";
  const std::string wait = fmt::format("loaded here; the {} {}", pending.lastWait->instruction().text,
                                       subject.where(pending.lastWait->address, load));
  if (!pending.event.inOrder) return wait + " is not enough, as this kind of load can finish out of order";
  if (pending.lastCovered == nullptr) return wait + " does not cover it";
  return fmt::format("{} covers only up to the load {}", wait,
                     subject.where(pending.lastCovered->address, load));
}

Finding describe(const Subject& subject, const WaitModel& model, const Scoreboard& scoreboard,
                 const Node& node, const Wait& needed) {
  Finding finding{.rule = "wait", .address = node.address, .fix = model.counters.spell(needed)};
  Wait unexplained = needed;
  const Node* lastNamed = nullptr;
  for (const Pending& pending : scoreboard.pending()) {
    const isa::Access* access = model.conflict(pending, node);
    if (access == nullptr || unexplained[pending.event.counter] != pending.weakestWait()) continue;
    unexplained[pending.event.counter] = Wait::kAny;
    if (std::exchange(lastNamed, pending.load) == pending.load) continue;
    finding.notes.push_back({pending.load->address, whyStillPending(subject, pending)});
    if (pending.lastBranch != nullptr) {
      finding.notes.push_back(
          {pending.lastBranch->address, "the last branch on the way from that load is here"});
    }
    if (!finding.message.empty()) continue;
    const unsigned first = std::max(access->first, pending.result.first);
    const bool reads =
        std::ranges::any_of(node.effects().reads, [&](const isa::Access& read) { return &read == access; });
    finding.message =
        fmt::format("{} is {} while its load may still be in flight",
                    isa::registerName(first, std::min(access->end(), pending.result.end()) - first),
                    reads ? "read" : "overwritten");
  }
  const bool certain = std::ranges::any_of(scoreboard.pending(), [&](const Pending& pending) {
    return !pending.doubtful && model.conflict(pending, node) != nullptr;
  });
  if (!certain) {
    finding.severity = Severity::Warning;
    finding.message += ", on a path through computed jumps that may be impossible";
  }
  return finding;
}

}  // namespace

void checkWaits(const Subject& subject, Findings& findings) {
  const WaitModel model(subject);
  flowForward(
      subject.graph, Scoreboard{},
      [&](Scoreboard& scoreboard, const Node& node) { scoreboard.step(model, node); },
      [&](const Scoreboard& scoreboard, const Node& node) {
        const Wait needed = scoreboard.needed(model, node);
        if (needed.waits()) findings.push_back(describe(subject, model, scoreboard, node, needed));
      });
}

}  // namespace gcnkit::check
