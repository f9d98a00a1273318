#include "emu/checks/races/report_race.h"

#include <fmt/core.h>

#include "check/waits/counters.h"
#include "emu/dispatch.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::checks {
namespace {

Diagnostic describe(const Workgroup& group, const Race& race) {
  const Dispatch& dispatch = group.dispatch();
  const auto placeOf = [&](const isa::Instruction* instruction) {
    return dispatch.object.place(instruction->address);
  };
  const Actor& other = race.other;
  const char* when = other.outranBarrier == nullptr ? "with no barrier between"
                     : other.afterSignal            ? "between its barrier signal and its wait"
                                                    : "without waiting for that before the barrier";
  Diagnostic diagnostic{.severity = race.sameValue ? Severity::Warning : Severity::Error,
                        .place = placeOf(race.reported.instruction),
                        .message = fmt::format("wave {} {} LDS address {:#x}, which wave {} {} {}{}",
                                               race.reported.wave, verbOf(race.reported.direction),
                                               race.address, other.wave, verbOf(other.direction), when,
                                               race.sameValue ? "; all store the same value" : ""),
                        .notes = {{placeOf(other.instruction),
                                   fmt::format("wave {} {} it here", other.wave, verbOf(other.direction))}}};
  if (other.outranBarrier == nullptr) {
    diagnostic.fix = race.sameValue ? "let one wave store it, and then all pass a barrier"
                                    : "put a barrier between them, or give each wave its own addresses";
  } else if (other.afterSignal) {
    diagnostic.notes.push_back({placeOf(other.outranBarrier), "after this signal"});
    diagnostic.fix = "signal after the access has finished";
  } else {
    diagnostic.notes.push_back({placeOf(other.outranBarrier), "that may still be in flight at this barrier"});
    diagnostic.fix = spellWait(dispatch.target, other.queue, 0) + " before the barrier";
  }
  diagnostic.notes.push_back({.message = "in " + group.describe()});
  // Either place may waive it.
  const std::vector<std::string>& waived =
      diagnostic.notes.front().place->waivedRules;  // NOLINT(*-optional-access)
  diagnostic.place->waivedRules.insert(diagnostic.place->waivedRules.end(), waived.begin(), waived.end());
  return diagnostic;
}

}  // namespace

const char* verbOf(isa::Direction direction) {
  return direction == isa::Direction::Load    ? "reads"
         : direction == isa::Direction::Store ? "writes"
                                              : "updates";
}

std::string spellWait(const Target& target, Queue queue, i64 inFlight) {
  check::Wait wait;
  wait[queue == kLdsQueue ? check::Counter::Lds : check::Counter::Load] = inFlight;
  return check::Counters(target).spell(wait);
}

void reportRace(const Workgroup& group, const Race& race) {
  const std::string_view rule = race.sameValue                        ? "lds-same-value"
                                : race.other.outranBarrier != nullptr ? "lds-barrier"
                                                                      : "lds-race";
  group.dispatch().findings.add({race.reported.instruction->address, rule}, group.index(),
                                [&] { return describe(group, race); });
}

}  // namespace gcnkit::emu::checks
