#include "check/waits/scoreboard.h"

#include <algorithm>
#include <tuple>

namespace gcnkit::check {

bool Pending::sameSlot(const Pending& other) const {
  const auto key = [](const Pending& one) {
    return std::tie(one.result.first, one.result.count, one.result.half, one.event.counter, one.event.inOrder,
                    one.event.landsInOrder, one.doubtful);
  };
  return key(*this) == key(other);
}

WaitModel::WaitModel(const Subject& subject)
    : subject(subject),
      counters(subject.target),
      uses(subject.graph, [&](const Decoded& decoded) { return counters.useBy(decoded); }),
      halvesShareWrites(subject.target.generation == Generation::Gfx11) {}

const isa::Access* WaitModel::conflict(const Pending& pending, const Node& node) const {
  const isa::Effects& effects = node.effects();
  const auto touches = [&](const isa::Access& access, bool joinsHalves) {
    if (!access.overlaps(pending.result)) return false;
    const bool otherHalf = access.half != isa::Half::Whole && pending.result.half != isa::Half::Whole &&
                           access.half != pending.result.half;
    return !otherHalf || joinsHalves;
  };
  for (const isa::Access& read : effects.reads) {
    if (touches(read, halvesShareWrites && !effects.isMemory())) return &read;
  }
  const CounterUse& use = uses[node];
  if (use.writesInOrder && pending.event.landsInOrder && use.events[0].counter == pending.event.counter)
    return nullptr;
  for (const isa::Access& write : effects.writes) {
    if (touches(write, halvesShareWrites)) return &write;
  }
  return nullptr;
}

Wait Scoreboard::needed(const WaitModel& model, const Node& node) const {
  Wait wait;
  if (pending_.empty() || !busy_.meetsAny(node.effects())) return wait;
  for (const Pending& pending : pending_) {
    if (model.conflict(pending, node) != nullptr) wait.tighten(pending.event.counter, pending.weakestWait());
  }
  return wait;
}

template <class Predicate>
void Scoreboard::retire(Predicate landed) {
  if (std::erase_if(pending_, landed) == 0) return;
  busy_.reset();
  for (const Pending& pending : pending_) busy_.add(pending.result);
}

void Scoreboard::apply(const Wait& wait, const Node* node) {
  std::array<const Node*, kCounters> lastCovered{};
  for (const Pending& pending : pending_) {
    if (pending.isCoveredBy(wait)) lastCovered[static_cast<unsigned>(pending.event.counter)] = pending.load;
  }
  retire([&](const Pending& pending) { return pending.isCoveredBy(wait); });
  for (Pending& pending : pending_) {
    if (node == nullptr || wait[pending.event.counter] == Wait::kAny) continue;
    pending.lastWait = node;
    pending.lastCovered = lastCovered[static_cast<unsigned>(pending.event.counter)];
  }
}

void Scoreboard::passBranch(const Node& node) {
  for (Pending& pending : pending_) {
    pending.lastBranch = &node;
    pending.dispatched |= node.dispatches;
    pending.doubtful |= pending.dispatched && node.effects().flow == isa::Flow::ConditionalBranch;
  }
}

void Scoreboard::count(const Event& event, u8 capacity) {
  bool full = false;
  for (Pending& pending : pending_) {
    if (pending.event.counter == event.counter && pending.event.inOrder)
      full |= ++pending.younger >= capacity;
  }
  if (full)
    retire([&](const Pending& pending) {
      return pending.event.counter == event.counter && pending.younger >= capacity;
    });
}

void Scoreboard::step(const WaitModel& model, const Node& node) {
  if (const Wait missing = needed(model, node);
      missing.waits() && !model.subject.waives("wait", node.address)) {
    apply(missing, nullptr);
  }
  const CounterUse& use = model.uses[node];
  if (use.wait.waits()) apply(use.wait, &node);
  if (node.callsUnknown) *this = {};
  if (node.effects().flow != isa::Flow::Next) passBranch(node);
  if (busy_[isa::kScc] && node.name() == "s_barrier_wait") {
    retire([](const Pending& pending) { return pending.result.first == isa::kScc; });
  }

  for (const Event& event : use.counted()) {
    if (event.inOrder) count(event, model.counters.capacity(event.counter));
    for (const isa::Access& result : node.effects().writes) {
      const Pending added{.result = result, .event = event, .load = &node};
      if (busy_[result.first])
        std::erase_if(pending_, [&](const Pending& pending) { return pending.sameSlot(added); });
      pending_.push_back(added);
      busy_.add(result);
    }
  }
}

bool Scoreboard::join(const Scoreboard& other) {
  if (other.pending_.empty()) return false;
  bool changed = false;
  // Where our first result in each register is, which spares most of the search.
  std::array<u16, isa::kRegisters> start;
  start.fill(pending_.size());
  for (std::size_t index = pending_.size(); index-- > 0;) start[pending_[index].result.first] = index;
  for (const Pending& theirs : other.pending_) {
    const auto ours = std::find_if(pending_.begin() + start[theirs.result.first], pending_.end(),
                                   [&](const Pending& pending) { return pending.sameSlot(theirs); });
    if (ours == pending_.end()) {
      pending_.push_back(theirs);
    } else if (theirs.younger < ours->younger) {
      *ours = theirs;
    } else {
      continue;
    }
    changed = true;
  }
  busy_ |= other.busy_;
  return changed;
}

}  // namespace gcnkit::check
