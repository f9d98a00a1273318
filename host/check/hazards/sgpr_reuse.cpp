#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "check/data_flow.h"
#include "check/hazards/distances.h"

// Once a vector instruction has read an SGPR, RDNA 3 and 4 can lose track of a later write to it, and a
// reader of the new value must wait for that write itself. Distance does not help.
namespace gcnkit::check::hazards {
namespace {

using isa::Access;
using isa::Pipe;

struct Design {
  Families families;
  unsigned waveSize;  // 0 for both
  bool onlyMasks;     // only a read as a lane mask exposes a register, and only until it is next written
  std::string_view exposure;
};
constexpr Design kDesigns[] = {
    {family::Rdna3, 64, true, "a vector instruction read it as a lane mask here"},
    {family::Rdna4, 0, false, "a vector instruction read its aligned pair here"},
};

constexpr u16 kSgprCounters = depctr::kSaSdst | depctr::kVaVcc | depctr::kVaSdst;
constexpr unsigned kSgprs = isa::kM0;  // M0 and EXEC are safe

bool isVcc(unsigned index) { return index / 2 == isa::kVcc / 2; }
u16 vectorCounterOf(unsigned index) { return isVcc(index) ? depctr::kVaVcc : depctr::kVaSdst; }

struct Exposure {
  enum Level : u8 { None, Doubtful, Certain };  // doubtful where only LLVM 22 would still wait

  const Node* reader = nullptr;
  Level level = None;

  bool certain() const { return level == Certain; }
  void doubt() { level = std::min(level, Doubtful); }
  // Returns whether that changed it.
  bool join(const Exposure& other) {
    if (other.level <= level) return false;
    *this = other;
    return true;
  }
};

struct Write {
  const Node* writer;
  Exposure exposure;
  u8 index;
  u16 counter;  // the field of the wait that covers it
};

struct State {
  std::array<Exposure, kSgprs> exposures;
  std::vector<Write> writes;  // not yet waited for; one for each register and counter

  bool hasCalled = false;  // a compiled function

  bool add(const Write& write) {
    const auto known = std::ranges::find_if(writes, [&](const Write& other) {
      return other.index == write.index && other.counter == write.counter;
    });
    if (known == writes.end()) {
      writes.push_back(write);
      return true;
    }
    if (!known->exposure.join(write.exposure)) return false;
    known->writer = write.writer;
    return true;
  }

  bool join(const State& other) {
    bool changed = other.hasCalled && !hasCalled;
    hasCalled |= other.hasCalled;
    for (unsigned index = 0; index < kSgprs; ++index)
      changed |= exposures[index].join(other.exposures[index]);
    for (const Write& write : other.writes) changed |= add(write);
    return changed;
  }

  // In LLVM 22's eyes, which take every ttmp for s0.
  bool seemsExposed(unsigned index) const {
    if (hasCalled) return true;
    if (index >= 2 && index < isa::kTtmp) return exposures[index].certain();
    return exposures[0].certain() ||
           std::ranges::any_of(std::span(exposures).subspan(isa::kTtmp), &Exposure::certain);
  }

  void wait(u16 counters) {
    if (counters != 0)
      std::erase_if(writes, [&](const Write& write) { return (write.counter & counters) != 0; });
  }
};

u16 countersWaitedBy(const Decoded& decoded) {
  const isa::Effects& effects = decoded.effects;
  // These wait for all SGPR writes before they issue.
  if (effects.pipe == Pipe::ScalarMemory || effects.has(isa::Trait::Buffer) ||
      effects.has(isa::Trait::Image)) {
    return kSgprCounters;
  }
  if (effects.pipe > Pipe::ScalarAlu) return 0;
  u16 counters = 0;
  const u16 immediate = depctr::immediateOf(decoded.instruction);
  for (const u16 field : {depctr::kSaSdst, depctr::kVaVcc, depctr::kVaSdst}) {
    if ((immediate & field) == 0) counters |= field;
  }

  return counters;
}

class Analysis {
 public:
  Analysis(const Subject& subject, const CompiledCalls& compiledCalls, const Design& design)
      : subject_(subject),
        compiledCalls_(compiledCalls),
        design_(design),
        waits_(subject.graph, countersWaitedBy) {}

  void step(State& state, const Node& node) const {
    const isa::Effects& effects = node.effects();
    state.wait(node.callsUnknown ? kSgprCounters : waits_[node] | needed(state, node, true));
    if (effects.pipe <= Pipe::ScalarAlu) readAsScalar(state, node);
    if (compiledCalls_.contains(node)) {
      if (design_.onlyMasks) state.exposures = {};
      state.hasCalled = true;
      return;
    }
    const bool readsSgpr =
        effects.pipe == Pipe::VectorAlu &&
        std::ranges::any_of(effects.reads, [](const Access& read) { return read.first < kSgprs; });
    if (readsSgpr && design_.onlyMasks) std::ranges::for_each(state.exposures, &Exposure::doubt);
    if (readsSgpr && !design_.onlyMasks) expose(state, node);
    if (node.name() == "ds_nop" && endsRunOfDsNops(node) && !design_.onlyMasks) state.exposures = {};
    for (const Access& write : effects.writes) {
      for (unsigned index = write.first; index < std::min(write.end(), kSgprs); ++index)
        overwrite(state, node, index);
    }
    // An add with carry does not expose its own write.
    if (readsSgpr && design_.onlyMasks) expose(state, node);
  }

  void visit(const State& state, const Node& node, Findings& findings) {
    if (subject_.options.pedantic) creditWait(state, node);
    const u16 counters = needed(state, node, false);
    if (counters == 0) return;
    const Write* worst = nullptr;
    for (const Write& write : state.writes) {
      if (conflicts(write, node) &&
          (worst == nullptr || write.exposure.certain() > worst->exposure.certain()))
        worst = &write;
    }
    const bool certain = worst->exposure.certain();
    findings.push_back(
        {.severity = certain ? Severity::Error : Severity::Warning,
         .rule = "hazard-sgpr-reuse",
         .address = node.address,
         .message = fmt::format("{} is read while its write may still be in flight",
                                isa::registerName(worst->index)),
         .notes = {{worst->writer->address, "written here"},
                   {worst->exposure.reader->address,
                    fmt::format(
                        "{}{}", design_.exposure,
                        certain ? ""
                                : "; another SGPR has been read since, which LLVM 22 does not count on")}},
         .fix = depctr::spell(counters, subject_.target)});
  }

  void reportSpareWaits(Findings& findings) const {
    for (const auto& [statement, wait] : credits_) {
      if (wait.useful == waits_[*wait.node]) continue;
      findings.push_back(
          {.severity = Severity::Warning,
           .rule = "spare-nop",
           .address = wait.node->address,
           .message = "this waits for SGPR writes that no hazard concerns",
           .fix = wait.useful == 0 ? "remove it" : depctr::spell(wait.useful, subject_.target)});
    }
  }

 private:
  struct Credit {
    const Node* node;
    u16 useful = 0;  // of the counters that it waits for
  };

  bool conflicts(const Write& write, const Node& node) const {
    const Pipe pipe = node.effects().pipe;
    return (pipe == Pipe::VectorAlu || (pipe <= Pipe::ScalarAlu && write.counter == depctr::kSaSdst)) &&
           std::ranges::any_of(node.effects().reads,
                               [&](const Access& read) { return read.covers(write.index); });
  }

  u16 needed(const State& state, const Node& node, bool onlyCertain) const {
    u16 counters = 0;
    for (const Write& write : state.writes) {
      if ((write.exposure.certain() || !onlyCertain) && conflicts(write, node)) counters |= write.counter;
    }
    return counters;
  }

  // A scalar read waits for the vector unit's writes. On RDNA 4, LLVM counts on that only where it takes the
  // register to be exposed, as all are once there has been a call.
  void readAsScalar(State& state, const Node& node) const {
    for (const Access& read : node.effects().reads) {
      if (read.first >= kSgprs) continue;
      const u16 counter = vectorCounterOf(read.first);
      if (design_.onlyMasks || state.seemsExposed(read.first)) state.wait(counter);
      for (Write& write : state.writes) {
        if (write.counter == counter) write.exposure.doubt();
      }
    }
  }

  void expose(State& state, const Node& node) const {
    for (const Access& read : node.effects().reads) {
      if (read.first >= kSgprs || (design_.onlyMasks && read.purpose != isa::Purpose::Mask)) continue;
      for (unsigned index = read.first & ~1U; index < std::min((read.end() + 1) & ~1U, kSgprs); ++index) {
        state.exposures[index] = {&node, Exposure::Certain};
      }
    }
  }

  void overwrite(State& state, const Node& node, unsigned index) const {
    const Exposure exposure =
        design_.onlyMasks ? std::exchange(state.exposures[index], {}) : state.exposures[index];
    const Pipe pipe = node.effects().pipe;
    if (exposure.level == Exposure::None || pipe > Pipe::VectorAlu) return;
    const u16 counter = pipe == Pipe::VectorAlu ? vectorCounterOf(index) : depctr::kSaSdst;
    // Only the last unit to write VCC counts.
    std::erase_if(state.writes, [&](const Write& write) {
      return write.counter == counter ? write.index == index : isVcc(index) && isVcc(write.index);
    });
    state.add({&node, exposure, static_cast<u8>(index), counter});
  }

  // Enough of them make RDNA 4 forget what vector instructions have read.
  bool endsRunOfDsNops(const Node& node) const {
    const std::span<const Node> block = subject_.graph.blocks()[node.block].nodes;
    const std::span<const Node> upTo = block.first(&node - block.data() + 1);
    const unsigned run = subject_.kernel.descriptor.waveSize / 8;
    return upTo.size() >= run &&
           std::ranges::all_of(upTo.last(run), [](const Node& one) { return one.name() == "ds_nop"; });
  }

  void creditWait(const State& state, const Node& node) {
    constexpr u16 kOtherCounters = 0xf11c;
    const u16 immediate = depctr::immediateOf(node.instruction());
    if (immediate == 0xffff || (immediate & kOtherCounters) != kOtherCounters || node.inCallee) return;
    Credit& credit = credits_.try_emplace(subject_.statementOf(node), &node).first->second;
    for (const Write& write : state.writes) credit.useful |= write.counter & waits_[node];
  }

  const Subject& subject_;
  const CompiledCalls& compiledCalls_;
  const Design& design_;
  Facts<u16> waits_;
  std::map<std::string, Credit> credits_;  // by statement
};

}  // namespace

void checkSgprReuse(const Subject& subject, const CompiledCalls& compiledCalls, Findings& findings) {
  for (const Design& design : kDesigns) {
    if (design.families != familyOf(subject.target)) continue;
    if (design.waveSize != 0 && design.waveSize != subject.kernel.descriptor.waveSize) continue;
    Analysis analysis(subject, compiledCalls, design);
    flowForward(
        subject.graph, State{}, [&](State& state, const Node& node) { analysis.step(state, node); },
        [&](const State& state, const Node& node) { analysis.visit(state, node, findings); });
    if (subject.graph.hasAllPaths()) analysis.reportSpareWaits(findings);
  }
}

}  // namespace gcnkit::check::hazards
