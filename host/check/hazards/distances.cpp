#include "check/hazards/distances.h"

#include <algorithm>
#include <bit>

#include "check/hazards/in_flight.h"
#include "check/hazards/walk_back.h"

namespace gcnkit::check::hazards {
namespace {

using namespace tag;

// What a path has passed.
enum Mark : u8 {
  kDgemm = 1,
  kAccMove = 2,
  kTranscendental = 4,
  kReplaced = 8,  // another unit has since written all that the later instruction touches
  kProbe = 16,
  kEmptyExec = 32,  // a branch that goes this way only with no active lane
};

constexpr auto kResults = static_cast<unsigned>(Clock::Results);

u8 marksOf(Tags tags) {
  return ((tags & Dgemm) != 0 ? kDgemm : 0) | ((tags & (AccRead | AccWrite)) != 0 ? kAccMove : 0) |
         ((tags & Transcendental) != 0 ? kTranscendental : 0);
}

bool needsEmptyExec(const Node& branch, const Node& next) {
  if (branch.effects().flow != isa::Flow::ConditionalBranch) return false;
  if (branch.name() == "s_cbranch_execz") return next.address != branch.nextAddress();
  return branch.name() == "s_cbranch_execnz" && next.address != branch.branchTarget();
}

bool sameRange(const Touch& one, const Touch& other) {
  return one.first == other.first && one.end == other.end;
}

bool replaces(const Touch& earlier, const Touch& later) {
  return earlier.has(Write) && (earlier.tags & (Valu | Partial)) == 0 && earlier.first <= later.first &&
         later.end <= earlier.end;
}

}  // namespace

Distances::Distances(const Subject& subject)
    : graph_(subject.graph),
      compiled_(subject.object.isCompiled()),
      compiledCalls_(graph_, compiled_),
      rules_(rulesOf(subject.target)),
      profiles_(graph_, [&](const Decoded& decoded) { return match(decoded, subject.target); }) {
  unsigned resultsReach = 0;
  for (unsigned index = 0; index < rules_.size(); ++index) {
    const Rule& rule = *rules_[index];
    const RuleSet bit = RuleSet{1} << index;
    const unsigned longest = std::ranges::max(rule.distance.byPasses);
    for (unsigned ticks = longest; ticks <= kLongest; ++ticks) {
      expired_[static_cast<unsigned>(rule.clock)][ticks] |= bit;
    }
    if ((started_ & bit) != 0 && rule.clock == Clock::WaitStates) reach_ = std::max(reach_, longest);
    if ((started_ & bit) != 0 && rule.clock == Clock::Results) {
      onResults_ |= bit;
      resultsReach = std::max(resultsReach, longest);
    }
    if ((rule.first.all & (Matrix | Xdl | Sgemm | Dgemm)) == 0) continue;
    if ((rule.first.all & Write) != 0) afterMatrixWrite_ |= bit;
    if ((rule.first.all & Accumulator) != 0) afterMatrixRead_ |= bit;
  }

  if (onResults_ != 0)
    soonAfterTranscendental_ = findSoonAfter(graph_, profiles_, Transcendental, resultsReach);

  steps_.reserve(graph_.nodes().size());
  for (const Node& node : graph_.nodes()) {
    const Profile& profile = profiles_[node];
    const u8 vector = (profile.tags & Valu) != 0;
    const u8 work = (profile.tags & (Valu | VectorNop)) == Valu;
    const u8 results = (profile.tags & Drains) != 0 ? kLongest : vector;
    steps_.push_back({{profile.waitStates, vector, work, results}, marksOf(profile.tags)});
  }
}

Profile Distances::match(const Decoded& decoded, const Target& target) {
  Profile profile = profileOf(decoded, target);
  for (Touch& touch : profile.touches) {
    auto [entry, isNew] = matches_.try_emplace(touch.tags);
    auto& [starts, ends] = entry->second;
    for (unsigned index = 0; isNew && index < rules_.size(); ++index) {
      starts |= RuleSet{rules_[index]->first.matches(touch.tags)} << index;
      ends |= RuleSet{rules_[index]->second.matches(touch.tags)} << index;
    }
    touch.starts = starts;
    touch.ends = ends;
    started_ |= starts;
  }
  return profile;
}

void Distances::findShortfalls(const Node& node, std::vector<Shortfall>& found) const {
  const bool landed = onResults_ != 0 && !soonAfterTranscendental_[graph_.indexOf(node)];
  const RuleSet possible = landed ? started_ & ~onResults_ : started_;
  for (const Touch& later : profiles_[node].touches) {
    const RuleSet rules = later.ends & possible;
    if (rules == 0) continue;
    walkBack(graph_, node, Path{rules}, [&](Path& path, const Node& first, const Node& next) {
      if (compiledCalls_.contains(first)) return false;
      for (const Touch& earlier : profiles_[first].touches) {
        if (earlier.overlaps(later))
          meet(path, {.first = &first, .earlier = &earlier, .later = &later}, node, found);
      }
      pass(path, first);
      if (needsEmptyExec(first, next)) path.marks |= kEmptyExec;
      return path.rules != 0;
    });
  }
}

void Distances::meet(Path& path, Shortfall pair, const Node& second, std::vector<Shortfall>& found) const {
  const Touch& earlier = *pair.earlier;
  for (RuleSet rules = earlier.starts & path.rules; rules != 0; rules &= rules - 1) {
    pair.rule = rules_[std::countr_zero(rules)];
    if (!judge(path, pair, second)) continue;
    if (!compiled_ && pair.doubt == kOnlyManual) pair.doubt = {};
    found.push_back(pair);
  }
  // MFMAs finish in order, so the nearest one that touches a register answers for those before it.
  if (earlier.has(Matrix | Write)) path.rules &= ~afterMatrixWrite_;
  if (earlier.has(Xdl | Accumulator)) path.rules &= ~afterMatrixRead_;
  if (replaces(earlier, *pair.later)) path.marks |= kReplaced;
}

bool Distances::judge(const Path& path, Shortfall& pair, const Node& second) const {
  const Rule& rule = *pair.rule;
  const unsigned passes = profiles_[*pair.first].passes;
  pair.needs = rule.distance.byPasses[passes == 0 ? 0 : std::countr_zero(passes) - 1];
  pair.has = path.ticks[static_cast<unsigned>(rule.clock)];
  if (pair.has >= pair.needs) return false;

  pair.crossesProbe = (path.marks & kProbe) != 0;
  pair.doubt = rule.doubt;
  if ((path.marks & kReplaced) != 0) pair.doubt = "another unit writes it in between, but LLVM still waits";
  switch (rule.condition) {
    case If::Always: return true;
    case If::OtherOpcode: return pair.first->name() != second.name();
    case If::SameOpcode: return pair.first->name() == second.name();
    case If::SameRange: return sameRange(*pair.earlier, *pair.later);
    case If::AcrossDgemm: return (path.marks & kDgemm) != 0;
    case If::AcrossAccMove: return (path.marks & kAccMove) != 0;
    case If::SomeLaneRuns: return (path.marks & kEmptyExec) == 0;
    case If::OtherRange: break;
  }
  if (!sameRange(*pair.earlier, *pair.later)) return true;
  if (pair.doubt.empty()) pair.doubt = kOnlyManual;
  return passes != profiles_[second].passes;
}

void Distances::pass(Path& path, const Node& node) const {
  const Step& step = steps_[graph_.indexOf(node)];
  if ((path.marks & step.marks & kTranscendental) != 0) path.ticks[kResults] = kLongest;
  path.marks |= step.marks;
  for (unsigned clock = 0; clock < kClocks; ++clock) {
    path.ticks[clock] = std::min<unsigned>(path.ticks[clock] + step.ticks[clock], kLongest);
    path.rules &= ~expired_[clock][path.ticks[clock]];
  }
}

void Distances::insertBefore(const Node& node, Clock clock, unsigned amount) {
  stepOf(node).ticks[static_cast<unsigned>(clock)] += clock == Clock::Results ? kLongest : amount;
}

void Distances::setProbe(const Node& node, bool on) {
  u8& marks = stepOf(node).marks;
  marks = on ? marks | kProbe : marks & ~kProbe;
}

}  // namespace gcnkit::check::hazards
