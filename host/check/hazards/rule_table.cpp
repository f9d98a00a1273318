#include "check/hazards/rule_table.h"

#include <algorithm>

// docs/hazards.md gives the source of each row.
namespace gcnkit::check::hazards {
namespace {

using namespace tag;
using namespace family;
using enum If;

constexpr Families kCdna3On = Cdna3 | Cdna4;
constexpr Families kCdna2On = Cdna2 | kCdna3On;
constexpr Families kCdna = Cdna1 | kCdna2On;
constexpr Families kGfx9 = Gcn5 | kCdna;
constexpr Families kRdna = Rdna2 | Rdna3 | Rdna4;
constexpr Families kGcn = Gcn3 | kGfx9;

constexpr std::string_view kOnlyLlvm = "LLVM waits here, though AMD's manual does not ask for it";
constexpr std::string_view kOnlyReported =
    "this is reported to fail, though neither AMD's manual nor LLVM 22 waits";

constexpr Pattern kValuWritesVector{Valu | Write | Vector};
constexpr Pattern kValuWritesSgpr{Valu | Write | Sgpr};
constexpr Pattern kValuWritesExec{Valu | Write | Exec};
constexpr Pattern kSaluWritesSgpr{Salu | Write | Sgpr};
constexpr Pattern kValuReads{Valu | Read | Vector, Matrix};
constexpr Pattern kValuOverwrites{Valu | Write | Vector, Matrix};
constexpr Pattern kMemoryReads{Memory | Read | Vector};
constexpr Pattern kLoadOverwrites{Memory | Write | Vector};
constexpr Pattern kReadsAOrB{Matrix | Read | Vector, Accumulator};
constexpr Pattern kReadsC{Matrix | Accumulator};
constexpr Pattern kXdlReadsC{Xdl | Accumulator};
constexpr Pattern kOtherReadsC{Matrix | Accumulator, Xdl};
constexpr Pattern kXdlWrites{Xdl | Write};
constexpr Pattern kSgemmWrites{Sgemm | Write};
constexpr Pattern kDgemmWrites{Dgemm | Write};
constexpr Pattern kDotWrites{Dot | Write};

constexpr std::string_view kRead = "{} is read";
constexpr std::string_view kOverwritten = "{} is overwritten";
constexpr std::string_view kPartlyOverwritten = "{} is partly overwritten";
constexpr std::string_view kAsAOrB = "{} is read as a matrix operand";
constexpr std::string_view kAsC = "{} is read as C";
constexpr std::string_view kLanes = "{} is used";

// clang-format off
constexpr Rule kRules[] = {
  // Scalar results of vector instructions
  {"hazard-sgpr-memory", kGcn,     kValuWritesSgpr, {Vmem | Read | Sgpr, ActiveLanes}, 5, "{} is read by a memory instruction"},
  {"hazard-lane-select", kGcn,     kValuWritesSgpr, {LaneMove | LaneSelect},           4, "{} is read as a lane number"},
  {"hazard-div-fmas",    kGcn,     kValuWritesSgpr, {DivFmas | Mask},                  4, "{} is read by v_div_fmas"},
  {"hazard-zero-flag",   kGcn,     kValuWritesSgpr, {Valu | ZeroFlag},                 5, "the zero flag of {} is read"},
  {"hazard-sgpr-read",   kCdna3On, kValuWritesSgpr, {Valu | Read | Sgpr | Named, Mask}, 2, "{} is read by a vector instruction"},
  {"hazard-carry",       kCdna3On, kValuWritesSgpr, {Valu | Mask, Carries},            2, "{} is read as a mask", Always, kOnlyLlvm},
  {"hazard-carry",       kCdna3On, kValuWritesSgpr, {Valu | Mask | Carries},           2, "{} is read as a carry", Always, kManualSaysNone},

  // Between lanes
  {"hazard-dpp",      kGcn,     kValuWritesVector, {Dpp | FirstSource | Vector},       2, "{} is read by DPP"},
  {"hazard-dpp",      kGcn,     kValuWritesVector, {Dpp | Read | Vector, FirstSource}, 2, "{} is read by a DPP instruction", Always,
   "LLVM waits for any operand, though Mesa and AMD's own kernels wait only for the permuted one"},
  {"hazard-dpp",      kGcn,     kValuWritesVector, {Dpp | Partial},                    2, "{} is partly overwritten by DPP", Always, kOnlyLlvm},
  {"hazard-dpp",      kGcn,     kValuWritesExec,   {Dpp | ActiveLanes},                5, "{} is used by DPP"},
  {"hazard-readlane", kCdna3On, kValuWritesVector, {LaneMove | Read | Vector},         1, "a lane of {} is read"},
  {"hazard-readlane", kCdna3On, kValuWritesExec,   {LaneMove | ActiveLanes},           4, "a lane is moved under {}"},
  {"hazard-permlane", Cdna4,    kValuWritesVector, {Permlane | Read | Vector},         2, "{} is permuted"},
  {"hazard-permlane", Cdna4,    kValuWritesExec,   {Permlane | ActiveLanes},           4, "lanes are permuted under {}"},
  {"hazard-permlane", Rdna2,         kValuWritesExec, {Permlane | ActiveLanes}, 1, "lanes are permuted under {}", Always, kOnlyManual, Clock::VectorInstructions},
  {"hazard-permlane", Rdna3 | Rdna4, kValuWritesExec, {Permlane | ActiveLanes}, 1, "lanes are permuted under {}", Always, {}, Clock::VectorInstructions},
  {"hazard-permlane", kRdna,         kValuWritesExec, {Permlane | ActiveLanes}, 1, "lanes are permuted under {}", Always,
   "AMD's manual accepts v_nop here, but LLVM and Mesa do not", Clock::VectorWork},

  // M0 and the hardware registers
  {"hazard-m0",    kGcn,  kSaluWritesSgpr,      {Message | ImplicitM0}, 1, kRead},
  {"hazard-m0",    kGfx9, kSaluWritesSgpr,      {ImplicitM0, Message},  1, kRead},
  {"hazard-hwreg", kGcn,  {SetReg},             {GetReg},               2, kRead},
  {"hazard-hwreg", kGcn,  {SetReg},             {SetReg},               2, "{} is set again"},
  {"hazard-hwreg", kGcn,  {SetReg},             {ReturnsFromTrap},      1, "{} is used"},
  {"hazard-hwreg", kGcn,  {SetsMode},           {GetReg},               2, kRead},
  {"hazard-hwreg", kGcn,  {SetsVskip},          {ActiveLanes},          2, "a vector instruction depends on VSKIP"},
  {"hazard-hwreg", Rdna2, {SetReg},             {SetReg},               1, "{} is set again", Always, kOnlyManual},
  {"hazard-hwreg", Rdna4, {SetsStatus},         {GetReg},               1, kRead},

  // Store data
  {"hazard-store-data", kGcn & ~kCdna3On, {Vmem | WideData, SgprOffset},  kValuWritesVector, 1, kOverwritten},
  {"hazard-store-data", kCdna3On,         {Vmem | WideData, SgprOffset},  kValuWritesVector, 2, kOverwritten, SomeLaneRuns},
  {"hazard-store-data", kCdna3On,         {Vmem | WideData | SgprOffset}, kValuWritesVector, 1, kOverwritten},

  // Results that are forwarded late
  {"hazard-transcendental", kCdna3On, {Transcendental | Write}, {Valu | Read | Vector, Transcendental}, 1, kRead},
  {"hazard-transcendental", Rdna3,    {Transcendental | Write}, {Valu | Read | Vector}, 6, kRead, Always, {}, Clock::Results},
  {"hazard-transcendental", kCdna3On, {Transcendental | Write}, {Valu | Partial, Transcendental}, 1, kPartlyOverwritten, Always, kOnlyLlvm},
  {"hazard-transcendental", Rdna3,    {Transcendental | Write}, {Valu | Partial}, 6, kPartlyOverwritten, Always, kOnlyLlvm, Clock::Results},
  {"hazard-partial-result", kCdna3On, {ShiftsResult | Write},   {Valu | Read | Vector},            1, kRead},
  {"hazard-partial-result", kCdna3On, {ShiftsResult | Write},   {Valu | Write | Vector | Partial}, 1, kPartlyOverwritten},
  {"hazard-partial-result", kCdna3On, {ShiftsResult | Write},   {Valu | Write | Vector, Partial},  1, kOverwritten, Always, kOnlyLlvm},
  {"hazard-dot", kCdna2On, kDotWrites, {Read | Vector, Matrix},            3, kRead, OtherOpcode},
  {"hazard-dot", kCdna2On, kDotWrites, {Write | Vector, Matrix},           3, kOverwritten, OtherOpcode},
  {"hazard-dot", kCdna2On, kDotWrites, {Dot | Read | Vector, Accumulator}, 3, "{} is read as a factor", SameOpcode},
  {"hazard-dot", kCdna2On, kDotWrites, {Matrix | Read | Vector},           3, kRead, Always, kOnlyManual},

  // Into the matrix core
  {"hazard-matrix", kCdna,    kValuWritesExec,                       {Matrix | ActiveLanes},           4, kLanes},
  {"hazard-matrix", Cdna1,    kValuWritesExec,                       {AccWrite | ActiveLanes},         4, kLanes},
  {"hazard-matrix", Cdna1,    {Valu | Write | Vector, Agpr},         kReadsAOrB,                       2, kAsAOrB},
  {"hazard-matrix", Cdna1,    {Valu | Write | Vector, Agpr},         {AccWrite | Read | Vector},       2, kRead},
  {"hazard-matrix", kCdna2On, {Valu | Write | Vector, Matrix | Dot}, {Matrix | Read | Vector},         2, kAsAOrB},

  // CDNA 1, where only v_accvgpr_read and v_accvgpr_write reach the accumulators
  {"hazard-matrix", Cdna1, kXdlWrites,         kReadsC,                2,              kAsC, OtherRange},
  {"hazard-matrix", Cdna1, kXdlWrites,         kReadsAOrB,             4,              kAsAOrB},
  {"hazard-matrix", Cdna1, kXdlWrites,         {AccRead | Read},       {4, 0, 10, 18}, kRead},
  {"hazard-matrix", Cdna1, kXdlWrites,         {AccWrite | Write},     {1, 0, 7, 15},  kOverwritten},
  {"hazard-matrix", Cdna1, kXdlReadsC,         {AccWrite | Write},     {0, 0, 5, 13},  kOverwritten},
  {"hazard-matrix", Cdna1, {AccWrite | Write}, kReadsC,                1,              kAsC},
  {"hazard-matrix", Cdna1, {AccWrite | Write}, kReadsAOrB,             3,              kAsAOrB},
  {"hazard-matrix", Cdna1, {AccWrite | Write}, {AccRead | Read},       3,              kRead},
  {"hazard-matrix", Cdna1, {AccRead | Write},  {Memory | Read | Vector, WideData}, 2, kRead},
  {"hazard-matrix", Cdna1, {AccRead | Write},  {Vmem | WideData},      2,              kRead},
  {"hazard-matrix", Cdna1, {AccRead | Write},  {WideData, Vmem},       2,              kRead, Always, kOnlyLlvm},
  {"hazard-matrix", Cdna1, {Valu | Write | Vector, Agpr | AccRead}, kMemoryReads, 2, kRead, AcrossAccMove},

  // A result as C
  {"hazard-matrix", Cdna2,         kXdlWrites,   kXdlReadsC,   {2, 0, 8, 16},  kAsC, OtherRange},
  {"hazard-matrix", Cdna2,         kXdlWrites,   kOtherReadsC, {3, 0, 9, 17},  kAsC, OtherRange},
  {"hazard-matrix", Cdna3,         kXdlWrites,   kReadsC,      {3, 5, 9, 17},  kAsC, OtherRange},
  {"hazard-matrix", Cdna4,         kXdlWrites,   kXdlReadsC,   {4, 6, 10, 18}, kAsC, OtherRange},
  {"hazard-matrix", Cdna4,         kXdlWrites,   kXdlReadsC,   {4, 6, 10, 18}, "{} is read as C by another opcode", OtherOpcode, kOnlyReported},
  {"hazard-matrix", Cdna4,         kXdlWrites,   kOtherReadsC, {3, 6, 10, 18}, kAsC, OtherRange},
  {"hazard-matrix", kCdna3On,      kSgemmWrites, kOtherReadsC, {2, 4, 8, 16},  kAsC, OtherRange},
  {"hazard-matrix", Cdna3,         kSgemmWrites, kXdlReadsC,   {2, 4, 8, 16},  kAsC, OtherRange, kOnlyManual},
  {"hazard-matrix", kCdna3On,      {Matrix | Write}, kReadsC,  {2, 0, 0, 0},   kAsC, SameRange},
  {"hazard-matrix", Cdna2 | Cdna3, kDgemmWrites, kOtherReadsC, {0, 4, 9, 0},   kAsC, OtherRange},
  {"hazard-matrix", Cdna4,         kDgemmWrites, kOtherReadsC, {0, 4, 17, 0},  kAsC, OtherRange},
  {"hazard-matrix", kCdna2On,      kDgemmWrites, kOtherReadsC, {0, 4, 0, 0},   kAsC, SameRange},

  // Any other read of a result
  {"hazard-matrix", Cdna2 | Cdna3, kXdlWrites,   {Read | Vector, Matrix}, {5, 7, 11, 19}, kRead},
  {"hazard-matrix", Cdna2 | Cdna3, kXdlWrites,   kReadsAOrB,              {5, 7, 11, 19}, kAsAOrB},
  {"hazard-matrix", Cdna4,         kXdlWrites,   {Read | Vector, Matrix}, {5, 8, 12, 20}, kRead},
  {"hazard-matrix", Cdna4,         kXdlWrites,   kReadsAOrB,              {5, 8, 12, 20}, kAsAOrB},
  {"hazard-matrix", kCdna3On,      kSgemmWrites, {Read | Vector, Matrix}, {4, 6, 10, 18}, kRead},
  {"hazard-matrix", kCdna3On,      kSgemmWrites, kReadsAOrB,              {4, 6, 10, 18}, kAsAOrB},
  {"hazard-matrix", Cdna2 | Cdna3, kDgemmWrites, kValuReads,              {0, 6, 11, 0},  kRead},
  {"hazard-matrix", Cdna2 | Cdna3, kDgemmWrites, kReadsAOrB,              {0, 6, 11, 0},  kAsAOrB},
  {"hazard-matrix", Cdna4,         kDgemmWrites, kValuReads,              {0, 6, 19, 0},  kRead},
  {"hazard-matrix", Cdna4,         kDgemmWrites, kReadsAOrB,              {0, 6, 19, 0},  kAsAOrB},
  {"hazard-matrix", kCdna2On,      kDgemmWrites, kMemoryReads,            {0, 9, 18, 0},  kRead},

  // Overwriting a result, or C
  {"hazard-matrix", Cdna2 | Cdna3, kXdlWrites,   kValuOverwrites, {5, 7, 11, 19}, kOverwritten},
  {"hazard-matrix", Cdna2 | Cdna3, kXdlWrites,   kLoadOverwrites, {5, 7, 11, 19}, kOverwritten, Always, kOnlyLlvm},
  {"hazard-matrix", Cdna4,         kXdlWrites,   kValuOverwrites, {5, 8, 12, 20}, kOverwritten},
  {"hazard-matrix", Cdna4,         kXdlWrites,   kLoadOverwrites, {5, 8, 12, 20}, kOverwritten, Always, kOnlyLlvm},
  {"hazard-matrix", kCdna3On,      kSgemmWrites, kValuOverwrites, {4, 6, 10, 18}, kOverwritten},
  {"hazard-matrix", kCdna3On,      kSgemmWrites, kLoadOverwrites, {4, 6, 10, 18}, kOverwritten, Always, kOnlyLlvm},
  {"hazard-matrix", kCdna2On,      kDgemmWrites, kValuOverwrites, {0, 6, 11, 0},  kOverwritten},
  {"hazard-matrix", Cdna4,         kDgemmWrites, kValuOverwrites, {0, 6, 19, 0},  kOverwritten, Always, kOnlyManual},
  {"hazard-matrix", kCdna2On,      kDgemmWrites, kLoadOverwrites, {0, 6, 11, 0},  kOverwritten, Always, kOnlyLlvm},
  {"hazard-matrix", kCdna2On,      kXdlReadsC,   kValuOverwrites, {1, 3, 7, 15},  kOverwritten},
  {"hazard-matrix", kCdna2On,      kXdlReadsC,   kLoadOverwrites, {1, 3, 7, 15},  kOverwritten, Always, kOnlyLlvm},

  // f64 MFMAs, which share the vector unit
  {"hazard-matrix", kCdna2On, {Dgemm | ActiveLanes},           {Fma64 | ActiveLanes}, 2, "the f64 multiplier is used"},
  {"hazard-matrix", Cdna2,    {Valu | Write | Vector, Matrix}, kMemoryReads,          2, kRead, AcrossDgemm},

  // WMMA
  {"hazard-matrix", Rdna3 | Rdna4, {Matrix | Write}, kReadsAOrB, 1, kAsAOrB, Always, {}, Clock::VectorInstructions},
};
// clang-format on

constexpr bool eachFamilyFitsARuleSet() {
  for (Families one = Gcn3; one <= Rdna4; one <<= 1) {
    const auto applies = [&](const Rule& rule) { return (rule.families & one) != 0; };
    if (std::ranges::count_if(kRules, applies) > 64) return false;
  }
  return true;
}
static_assert(eachFamilyFitsARuleSet());

}  // namespace

Families familyOf(const Target& target) {
  switch (target.generation) {
    case Generation::Gfx8: return Gcn3;
    case Generation::Gfx10: return Rdna2;
    case Generation::Gfx11: return Rdna3;
    case Generation::Gfx12: return Rdna4;
    case Generation::Gfx9: break;
  }
  if (target.has(Feature::Fp6AndFp4)) return Cdna4;
  if (target.has(Feature::SparseMatrix)) return Cdna3;
  if (target.has(Feature::UnifiedVgprFile)) return Cdna2;
  return target.has(Feature::Mfma) ? Cdna1 : Gcn5;
}

std::vector<const Rule*> rulesOf(const Target& target) {
  const Families own = familyOf(target);
  std::vector<const Rule*> rules;
  for (const Rule& rule : kRules) {
    if ((rule.families & own) != 0) rules.push_back(&rule);
  }
  return rules;
}

}  // namespace gcnkit::check::hazards
