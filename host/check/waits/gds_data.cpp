#include <fmt/core.h>

#include <algorithm>

#include "check/data_flow.h"
#include "check/rules.h"
#include "check/waits/counters.h"

// A GDS instruction reads its data some time after it issues. expcnt counts those that have yet to.
namespace gcnkit::check {
namespace {

constexpr u8 kCapacity = 7;

struct Unread {
  const Node* node;
  u8 younger;  // the fewest GDS instructions after it on any path
};

struct Backlog {
  std::vector<Unread> unread;

  bool add(const Unread& added) {
    const auto known = std::ranges::find(unread, added.node, &Unread::node);
    if (known == unread.end()) {
      unread.push_back(added);
      return true;
    }
    return std::exchange(known->younger, std::min(known->younger, added.younger)) > added.younger;
  }

  bool join(const Backlog& other) {
    bool changed = false;
    for (const Unread& theirs : other.unread) changed |= add(theirs);
    return changed;
  }

  void wait(unsigned count) {
    std::erase_if(unread, [&](const Unread& one) { return one.younger >= count; });
  }
};

unsigned countWaitedFor(const Counters& counters, const Node& node) {
  if (node.callsUnknown) return 0;
  if (!node.name().starts_with("s_waitcnt")) return kCapacity;
  if (counters.useBy(*node.decoded).wait[Counter::Lds] == 0) return 0;  // it has finished altogether
  if (node.name() == "s_waitcnt_expcnt") return node.instruction().immediate16() & kCapacity;
  const isa::Modifier* field = node.instruction().findModifier("expcnt");
  return field != nullptr ? field->number() : kCapacity;
}

const isa::Access* overwrittenData(const Node& reader, const Node& writer) {
  for (const isa::Access& read : reader.effects().reads) {
    const auto overlaps = [&](const isa::Access& write) { return write.overlaps(read); };
    if (read.purpose == isa::Purpose::Data && std::ranges::any_of(writer.effects().writes, overlaps))
      return &read;
  }
  return nullptr;
}

}  // namespace

void checkGdsData(const Subject& subject, Findings& findings) {
  if (std::ranges::none_of(subject.graph.decoded(), usesGds)) return;
  const Counters counters(subject.target);
  const auto step = [&](Backlog& backlog, const Node& node) {
    if (usesGds(*node.decoded)) {
      for (Unread& one : backlog.unread) ++one.younger;
      backlog.add({&node, 0});
    }
    backlog.wait(countWaitedFor(counters, node));
  };
  flowForward(subject.graph, Backlog{}, step, [&](const Backlog& backlog, const Node& node) {
    if (usesGds(*node.decoded)) return;  // they run in order
    const Unread* youngest = nullptr;
    for (const Unread& one : backlog.unread) {
      if (overwrittenData(*one.node, node) != nullptr &&
          (youngest == nullptr || one.younger < youngest->younger))
        youngest = &one;
    }
    if (youngest == nullptr) return;
    findings.push_back(
        {.rule = "wait",
         .address = node.address,
         .message = fmt::format("{} is overwritten while a GDS instruction may still have to read it",
                                overwrittenData(*youngest->node, node)->name()),
         .notes = {{youngest->node->address, "it is the data here"}},
         .fix = fmt::format("s_waitcnt expcnt({})", youngest->younger)});
  });
}

}  // namespace gcnkit::check
