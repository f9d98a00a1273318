#include "emu/checks/segments.h"

#include <algorithm>

#include "emu/checks/state.h"
#include "emu/checks/unwritten/spread.h"
#include "emu/checks/unwritten/uses.h"

namespace gcnkit::emu::checks {
namespace {

using isa::Trait;

// A longer one shares its guard more widely, but more instructions run singly for one mark.
constexpr std::size_t kLongestSegment = 48;
// As Counts::landed of code that waits for nothing.
constexpr i64 kLongAgo = -(i64{1} << 62);

// The memory hooks do the rest, and they need the site to find the marks of what is stored.
void runMemoryAccess(Wave& wave, const Site& site) {
  WaveChecks& checks = *wave.checks;
  clearResults(wave, site);
  checks.marked = &site;
  const bool observed = std::exchange(wave.observesGlobal, true);
  site.run(wave);
  wave.observesGlobal = observed;
  checks.marked = nullptr;
}

void runSite(Wave& wave, const Site& site) {
  RegisterMarks& marks = wave.checks->registers;
  if (site.usage.mayTouchMarks(marks) && !site.usage.applyIfClean(wave, marks)) {
    checkUses(wave, site);
    if (site.facts.effects.memory) return runMemoryAccess(wave, site);
    spreadMarks(wave, site);
  }
  if (!site.endsBlock) site.run(wave);
}

[[gnu::noinline]] void runSingly(Wave& wave, const Segment& segment) {
  const std::vector<Observer*>& followers = wave.checks->group.launch.followers;
  for (const Site& site : segment.sites()) {
    for (Observer* follower : followers) follower->beforeInstruction(wave, site.instruction);
    runSite(wave, site);
    if (site.endsBlock) return;
    for (Observer* follower : followers) follower->afterInstruction(wave, site.instruction);
  }
}

// Out of line, so that the guard saves no registers.
[[gnu::noinline]] void markedStep(Wave& wave, const Step* step) {
  const Segment& segment = *payloadOf<const Segment*>(step);
  bool clean = !wave.checks->followed;
  forGang(wave, [&](Wave& member) {
    clean = clean && segment.usage.applyIfClean(member, member.checks->registers);
  });
  if (clean) {
    step = stepAfter<const Segment*>(step);
  } else {
    forGang(wave, [&](Wave& member) {
      Wave* rest = std::exchange(member.nextInGang, nullptr);
      runSingly(member, segment);
      member.nextInGang = rest;
    });
    step += segment.steps;
  }
  [[clang::musttail]] return step->run(wave, step);
}

template <bool kCounts>
void guardStep(Wave& wave, const Step* step) {
  const Segment& segment = *payloadOf<const Segment*>(step);
  bool marked = wave.checks->followed;
  forGang(wave, [&](Wave& member) {
    WaveChecks& checks = *member.checks;
    if (checks.watchesLdsClosely) {
      checks.segment = &segment;
      if constexpr (kCounts) checks.counts.advance(segment.counts);
    }
    marked |= segment.usage.mayTouchMarks(checks.registers);
  });
  if (marked) [[unlikely]] {
    [[clang::musttail]] return markedStep(wave, step);
  }
  step = stepAfter<const Segment*>(step);
  [[clang::musttail]] return step->run(wave, step);
}

bool endsSegment(const isa::Instruction& instruction, const isa::Effects& effects,
                 const KernelDescriptor& descriptor) {
  const auto isExec = [](const isa::Access& write) { return write.overlaps({isa::kExec, 2}); };
  if (std::ranges::any_of(effects.writes, isExec) || instruction.mnemonic.starts_with("s_barrier"))
    return true;
  // Any load may read arguments that were not passed.
  return mayMeetMarks(effects, descriptor) ||
         (effects.memory && effects.memory->direction == isa::Direction::Load);
}

}  // namespace

const std::deque<Site>& Segment::sites() const {
  std::call_once(described_, [&] {
    for (const isa::Instruction* instruction : instructions) sites_.emplace_back(setting, *instruction);
  });
  return sites_;
}

void Segmenter::before(Lowering& lowering, bool startsSegment) {
  if (segment_ != nullptr && !startsSegment) return;
  const auto segment = std::make_shared<Segment>(lowering.setting);
  block_.kept.push_back(segment);
  segment_ = segment.get();
  std::ranges::fill(segment_->counts.landed, kLongAgo);
  lowering.append<const Segment*>(guardStep<false>, segment_);
  segment_->steps = sizeof(StepOf<const Segment*>) / sizeof(Step);
  guard_ = block_.steps.size() - segment_->steps;
}

void Segmenter::after(const Lowering& lowering, BlockState state) {
  const Facts facts = factsOf(lowering);
  segment_->instructions.push_back(&lowering.instruction);
  segment_->usage.add(facts);
  segment_->loadsToLds = facts.effects.has(Trait::ToLds);
  count(lowering.instruction, facts.effects);
  if (state == BlockState::Open) segment_->steps = block_.steps.size() - guard_;
  if (segment_->instructions.size() == kLongestSegment ||
      endsSegment(lowering.instruction, facts.effects, lowering.setting.descriptor)) {
    segment_ = nullptr;
  }
}

void Segmenter::count(const isa::Instruction& instruction, const isa::Effects& effects) {
  const check::CounterUse use = counters_.useBy(instruction, effects);
  if (use.eventCount == 0 && !use.wait.waits()) return;
  block_.steps[guard_].run = guardStep<true>;
  Counts& counts = segment_->counts;
  const auto update = [&](Queue queue, check::Counter counter, bool issues) {
    counts.issued[queue] += issues;
    // The hardware issues nothing that would take a counter past its capacity.
    const unsigned inFlight = std::min(use.wait[counter], counters_.capacity(counter));
    counts.landed[queue] = std::max(counts.landed[queue], counts.issued[queue] - inFlight);
  };
  update(kLdsQueue, check::Counter::Lds, effects.pipe == isa::Pipe::Lds || effects.pipe == isa::Pipe::Flat);
  update(kLoadQueue, check::Counter::Load,
         std::ranges::count(use.counted(), check::Counter::Load, &check::Event::counter) != 0);
}

}  // namespace gcnkit::emu::checks
