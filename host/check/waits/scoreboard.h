#pragma once

#include <vector>

#include "check/register_set.h"
#include "check/rules.h"
#include "check/waits/counters.h"

namespace gcnkit::check {

// A load's result that may not have landed.
struct Pending {
  isa::Access result;
  Event event;
  // The fewest inOrder events after it on any path. While it is in flight they all are, so a wait for at most
  // this many covers it, whatever else shares the counter.
  u8 younger = 0;
  const Node* load = nullptr;
  const Node* lastWait = nullptr;     // the last on its counter, which did not cover it
  const Node* lastCovered = nullptr;  // the latest load which that wait did cover
  const Node* lastBranch = nullptr;
  // Code that jumps to computed addresses is a state machine. Its branches go by state that is not known
  // here, so a path through one of each may be impossible.
  bool dispatched = false;
  bool doubtful = false;

  u8 weakestWait() const { return event.inOrder ? younger : 0; }
  bool isCoveredBy(const Wait& wait) const { return wait[event.counter] <= weakestWait(); }
  bool sameSlot(const Pending& other) const;
};

// What decides whether an instruction may touch a pending result.
struct WaitModel {
  explicit WaitModel(const Subject& subject);

  // The access of `node` that must not happen until the result has landed, if any.
  const isa::Access* conflict(const Pending& pending, const Node& node) const;

  const Subject& subject;
  Counters counters;
  Facts<CounterUse> uses;
  bool halvesShareWrites;  // a 16-bit load may rewrite the other half with its old value
};

class Scoreboard {
 public:
  // The weakest wait that must come before the node.
  Wait needed(const WaitModel& model, const Node& node) const;
  // A wait that is missing and not waived is taken as made, so that one fault gives one report.
  void step(const WaitModel& model, const Node& node);
  bool join(const Scoreboard& other);

  const std::vector<Pending>& pending() const { return pending_; }

 private:
  void apply(const Wait& wait, const Node* node);
  void passBranch(const Node& node);
  void count(const Event& event, u8 capacity);
  template <class Predicate>
  void retire(Predicate landed);

  std::vector<Pending> pending_;
  RegisterSet busy_;  // all of their registers
};

}  // namespace gcnkit::check
