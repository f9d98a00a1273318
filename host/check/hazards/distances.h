#pragma once

#include <llvm/ADT/DenseMap.h>

#include <algorithm>
#include <functional>

#include "check/hazards/compiled_calls.h"
#include "check/hazards/rule_table.h"
#include "check/rules.h"

namespace gcnkit::check::hazards {

// Two instructions that are closer than a rule allows, on some path.
struct Shortfall {
  const Rule* rule = nullptr;
  const Node* first = nullptr;
  const Touch* earlier = nullptr;
  const Touch* later = nullptr;
  u8 has = 0;
  u8 needs = 0;
  std::string_view doubt;  // why it is only a warning
  bool crossesProbe = false;

  unsigned missing() const { return needs - has; }
};

// Measures a kernel against the rule table.
class Distances {
 public:
  explicit Distances(const Subject& subject);

  const Facts<Profile>& profiles() const { return profiles_; }
  const Profile& profile(const Node& node) const { return profiles_[node]; }
  const CompiledCalls& compiledCalls() const { return compiledCalls_; }
  // The farthest that any rule reaches in wait states.
  unsigned reach() const { return reach_; }
  // Appends those that end at `node`.
  void findShortfalls(const Node& node, std::vector<Shortfall>& found) const;

  // These change the kernel that is measured from then on.
  void insertBefore(const Node& node, Clock clock, unsigned amount);
  void setWaitStates(const Node& nop, unsigned count) { stepOf(nop).ticks[0] = count; }
  void setProbe(const Node& node, bool on);

 private:
  static constexpr unsigned kLongest = 32;  // longer than any rule's distance
  using Ticks = std::array<u8, kClocks>;

  // What a path gains by passing a node.
  struct Step {
    Ticks ticks{};
    u8 marks = 0;
  };
  struct Path {
    RuleSet rules = 0;  // that are still in reach
    Ticks ticks{};
    u8 marks = 0;

    // Whether it finds all that the other would, and by as much.
    bool covers(const Path& other) const {
      return marks == other.marks && (other.rules & ~rules) == 0 &&
             std::ranges::equal(ticks, other.ticks, std::less_equal{});
    }
  };

  Step& stepOf(const Node& node) { return steps_[graph_.indexOf(node)]; }
  Profile match(const Decoded& decoded, const Target& target);
  void meet(Path& path, Shortfall pair, const Node& second, std::vector<Shortfall>& found) const;
  // Fills in the rest of `pair`, and returns whether its rule is broken.
  bool judge(const Path& path, Shortfall& pair, const Node& second) const;
  void pass(Path& path, const Node& node) const;

  const Graph& graph_;
  bool compiled_;
  CompiledCalls compiledCalls_;
  std::vector<const Rule*> rules_;
  RuleSet started_ = 0;                                        // anywhere in the kernel
  llvm::DenseMap<Tags, std::pair<RuleSet, RuleSet>> matches_;  // what such a touch starts and ends
  Facts<Profile> profiles_;
  std::vector<Step> steps_;
  std::array<std::array<RuleSet, kLongest + 1>, kClocks> expired_{};  // after so many ticks
  RuleSet onResults_ = 0;
  std::vector<bool> soonAfterTranscendental_;  // empty unless a rule of onResults_ is started
  RuleSet afterMatrixWrite_ = 0;
  RuleSet afterMatrixRead_ = 0;
  unsigned reach_ = 0;
};

// The parts of the family.
void checkDistances(const Subject& subject, Distances& distances, Findings& findings);
void checkSpareNops(const Subject& subject, Distances& distances, Findings& findings);
void checkExecForwarding(const Subject& subject, const Distances& distances, Findings& findings);
void checkSgprReuse(const Subject& subject, const CompiledCalls& compiledCalls, Findings& findings);

// "s_nop 2", or several where one is not enough.
std::string spellNops(unsigned waitStates);
// Whether it is the message that frees the wave's VGPRs.
bool releasesVgprs(const Node& node, const Target& target);

}  // namespace gcnkit::check::hazards
