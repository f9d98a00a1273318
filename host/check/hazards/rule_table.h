#pragma once

#include <array>
#include <vector>

#include "check/diagnostic.h"
#include "check/hazards/touches.h"

namespace gcnkit::check::hazards {

// Targets with the same hazards.
using Families = u16;
namespace family {
enum : Families {
  Gcn3 = 1 << 0,
  Gcn5 = 1 << 1,
  Cdna1 = 1 << 2,
  Cdna2 = 1 << 3,
  Cdna3 = 1 << 4,
  Cdna4 = 1 << 5,
  Rdna2 = 1 << 6,
  Rdna3 = 1 << 7,
  Rdna4 = 1 << 8,
};
}  // namespace family
Families familyOf(const Target& target);

// What has to pass between two instructions.
enum class Clock : u8 {
  WaitStates,  // any instruction is one, and s_nop N is N + 1
  VectorInstructions,
  VectorWork,  // vector instructions other than v_nop
  Results,     // vector instructions; two transcendentals, or what drains them all, count as enough
};
inline constexpr unsigned kClocks = 4;

// What else must hold of the two.
enum class If : u8 {
  Always,
  OtherOpcode,
  SameOpcode,
  SameRange,
  OtherRange,     // or the same range after another number of passes, which only the manual forbids
  AcrossDgemm,    // one lies between them
  AcrossAccMove,  // v_accvgpr_read or v_accvgpr_write does
  SomeLaneRuns,  // no branch between them shows EXEC to be 0. Only for a distance too short to change EXEC in
};

struct Pattern {
  Tags all = 0;
  Tags none = 0;

  bool matches(Tags tags) const { return (tags & (all | none)) == all; }
};

// After an MFMA of 2, 4, 8 and 16 passes. The f64 ones count as 4 (4x4x4) and 8 (16x16x4).
struct Distance {
  std::array<u8, 4> byPasses;

  constexpr Distance(u8 always) : byPasses{always, always, always, always} {}  // NOLINT(*-explicit-*)
  constexpr Distance(u8 two, u8 four, u8 eight, u8 sixteen) : byPasses{two, four, eight, sixteen} {}
};

// In code written by hand the manual has the last word: the first is an error there, and the second is shown
// only with --pedantic.
inline constexpr std::string_view kOnlyManual =
    "AMD's manual asks for this wait, though LLVM 22 leaves it out";
inline constexpr std::string_view kManualSaysNone =
    "LLVM waits here, though AMD's manual says that there is no need";

// Two touches of one register that must be some way apart.
struct Rule {
  std::string_view name;
  Families families;
  Pattern first;
  Pattern second;
  Distance distance;
  std::string_view use;  // what the second does; {} is the register
  If condition = If::Always;
  std::string_view doubt = {};  // why it is only a warning
  Clock clock = Clock::WaitStates;
};

// At most as many as a RuleSet has bits.
std::vector<const Rule*> rulesOf(const Target& target);

}  // namespace gcnkit::check::hazards
