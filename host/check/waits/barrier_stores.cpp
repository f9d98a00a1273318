#include "check/data_flow.h"
#include "check/rules.h"
#include "check/waits/counters.h"

// On RDNA the waves of a group may be behind different caches. A kernel that invalidates its cache after a
// barrier means to read what the others stored, so its own stores should have finished before that barrier.
namespace gcnkit::check {
namespace {

constexpr int kMaxDistance = 16;  // from the barrier to the invalidate; compilers schedule a little between

struct StoreInFlight {
  const Node* store = nullptr;

  bool join(const StoreInFlight& other) {
    if (store != nullptr || other.store == nullptr) return false;
    store = other.store;
    return true;
  }
};

const Node* invalidateAfter(const Graph& graph, const Node& barrier) {
  const Node* last = &graph.blocks()[barrier.block].nodes.back();
  for (const Node* node = &barrier + 1; node <= last && node - &barrier <= kMaxDistance; ++node) {
    if (node->name() == "buffer_gl0_inv" || node->name() == "global_inv") return node;
    if (node->effects().isMemory()) break;
  }
  return nullptr;
}

}  // namespace

void checkBarrierStores(const Subject& subject, Findings& findings) {
  if (!subject.target.has(Feature::StoreCounter)) return;
  const Counters counters(subject.target);
  const Facts<CounterUse> uses(subject.graph,
                               [&](const Decoded& decoded) { return counters.useBy(decoded); });
  const auto step = [&](StoreInFlight& state, const Node& node) {
    const isa::Effects& effects = node.effects();
    if (uses[node].wait[Counter::Store] == 0 || node.callsUnknown) state.store = nullptr;
    const bool counts = uses[node].eventCount != 0 && uses[node].events[0].counter == Counter::Store;
    if (counts && effects.has(isa::Trait::Store) && !effects.has(isa::Trait::Scratch)) state.store = &node;
  };
  flowForward(subject.graph, StoreInFlight{}, step, [&](const StoreInFlight& state, const Node& node) {
    if (state.store == nullptr || (node.name() != "s_barrier" && node.name() != "s_barrier_signal")) return;
    const Node* invalidate = invalidateAfter(subject.graph, node);
    if (invalidate == nullptr) return;
    Wait wait;
    wait[Counter::Store] = 0;
    findings.push_back(
        {.severity = Severity::Warning,
         .rule = "barrier-store",
         .address = node.address,
         .message = "a store may still be in flight at this barrier, so other waves may not see it",
         .notes = {{state.store->address, "stored here"},
                   {invalidate->address, "this makes ready to read what other waves stored"}},
         .fix = counters.spell(wait)});
  });
}

}  // namespace gcnkit::check
