#include "target/target.h"

#include <algorithm>
#include <array>

namespace gcnkit {
namespace {

using enum Generation;
using enum Feature;

// clang-format off
constexpr auto kTargets = std::to_array<Target>({
    // name     family  mach  SGPRs LDS      CUs  waves buffer word 3
    {"gfx803",  Gfx8,   0x2a, 102,  65536,   64,  40,   0x00020000},
    {"gfx900",  Gfx9,   0x2c, 102,  65536,   64,  40,   0x00020000},
    {"gfx906",  Gfx9,   0x2f, 102,  65536,   64,  40,   0x00020000},
    {"gfx908",  Gfx9,   0x30, 102,  65536,   120, 40,   0x00020000},
    {"gfx90a",  Gfx9,   0x3f, 102,  65536,   110, 32,   0x00020000},
    {"gfx942",  Gfx9,   0x4c, 102,  65536,   304, 32,   0x00020000},
    {"gfx950",  Gfx9,   0x4f, 102,  163840,  256, 32,   0x00020000},
    {"gfx1030", Gfx10,  0x36, 106,  65536,   80,  32,   0x31014000},
    {"gfx1100", Gfx11,  0x41, 106,  65536,   96,  32,   0x31004000},
    {"gfx1201", Gfx12,  0x4e, 106,  65536,   64,  32,   0x31004000},
});

constexpr auto kFeatures = std::to_array<FeatureRow>({
    //                                                   803  900  906  908  90a  942  950  1030 1100 1201
    {Xnack,                 "xnack",                    ".    x    x    x    x    x    x    .    .    ."},
    {Sramecc,               "sramecc",                  ".    .    x    x    x    x    x    .    .    ."},
    {Wave32,                "wave32",                   ".    .    .    .    .    .    .    x    x    x"},
    {Agprs,                 "agprs",                    ".    .    .    x    x    x    x    .    .    ."},
    {UnifiedVgprFile,       "unified_vgpr_file",        ".    .    .    .    x    x    x    .    .    ."},
    {GprIndexMode,          "gpr_index_mode",           "x    x    x    x    x    x    x    .    .    ."},
    {RelativeMoves,         "relative_moves",           "x    .    .    .    .    .    .    x    x    x"},
    {PackedWorkItemIds,     "packed_work_item_ids",     ".    .    .    .    x    x    x    .    x    x"},
    {WorkgroupIdsInTtmp,    "workgroup_ids_in_ttmp",    ".    .    .    .    .    .    .    .    .    x"},
    {ArchitectedScratch,    "architected_scratch",      ".    .    .    .    .    x    x    .    x    x"},
    {KernargPreload,        "kernarg_preload",          ".    .    .    .    x    x    x    .    .    ."},
    {ScalarMulHigh,         "scalar_mul_high",          ".    x    x    x    x    x    x    x    x    x"},
    {ScalarFloat,           "scalar_float",             ".    .    .    .    .    .    .    .    .    x"},
    {ScalarStores,          "scalar_stores",            "x    x    x    x    x    x    x    .    .    ."},
    {CarrylessAdd,          "carryless_add",            ".    x    x    x    x    x    x    x    x    x"},
    {CompareWritesOnlyExec, "compare_writes_only_exec", ".    .    .    .    .    .    .    x    x    x"},
    {KeepsHighHalf,         "keeps_high_half",          ".    .    .    .    .    .    .    x    x    x"},
    {IeeeModeBits,          "ieee_mode_bits",           "x    x    x    x    x    x    x    x    x    ."},
    {MadF32,                "mad_f32",                  "x    x    x    x    x    .    .    .    .    ."},
    {PackedMath,            "packed_math",              ".    x    x    x    x    x    x    x    x    x"},
    {PackedF32,             "packed_f32",               ".    .    .    .    x    x    x    .    .    ."},
    {DotProducts,           "dot_products",             ".    .    x    x    x    x    x    x    x    x"},
    {True16,                "true16",                   ".    .    .    .    .    .    .    .    x    x"},
    {DualIssue,             "dual_issue",               ".    .    .    .    .    .    .    .    x    x"},
    {Sdwa,                  "sdwa",                     "x    x    x    x    x    x    x    x    .    ."},
    {DppWaveShifts,         "dpp_wave_shifts",          "x    x    x    x    x    x    x    .    .    ."},
    {Dpp8,                  "dpp8",                     ".    .    .    .    .    .    .    x    x    x"},
    {Permlane16,            "permlane16",               ".    .    .    .    .    .    .    x    x    x"},
    {Fp8Fnuz,               "fp8_fnuz",                 ".    .    .    .    .    x    .    .    .    ."},
    {Fp8Ocp,                "fp8_ocp",                  ".    .    .    .    .    .    x    .    .    x"},
    {Fp6AndFp4,             "fp6_and_fp4",              ".    .    .    .    .    .    x    .    .    ."},
    {Mfma,                  "mfma",                     ".    .    .    x    x    x    x    .    .    ."},
    {SparseMatrix,          "sparse_matrix",            ".    .    .    .    .    x    x    .    .    x"},
    {MatrixFlushesDenormals,"matrix_flushes_denormals", ".    .    .    .    x    .    .    .    .    ."},
    {MatrixSaturates,       "matrix_saturates",         ".    .    .    .    .    x    x    .    .    ."},
    {Wmma,                  "wmma",                     ".    .    .    .    .    .    .    .    x    x"},
    {GlobalInstructions,    "global_instructions",      ".    x    x    x    x    x    x    x    x    x"},
    {LdsNeedsM0,            "lds_needs_m0",             "x    .    .    .    .    .    .    .    .    ."},
    {DirectToLds,           "direct_to_lds",            "x    x    x    x    x    x    x    x    .    ."},
    {FloatAtomicAdd,        "float_atomic_add",         ".    .    .    x    x    x    x    .    x    x"},
    {AtomicAddFlushes,      "atomic_add_flushes",       ".    .    .    x    x    .    .    .    .    ."},
    {StoreCounter,          "store_counter",            ".    .    .    .    .    .    .    x    x    x"},
    {SplitWaitCounters,     "split_wait_counters",      ".    .    .    .    .    .    .    .    .    x"},
    {SplitBarriers,         "split_barriers",           ".    .    .    .    .    .    .    .    .    x"},
});
// clang-format on

constexpr std::size_t kColumnWidth = 5;

constexpr bool rowsFollowTheEnum() {
  for (std::size_t row = 0; row < kFeatures.size(); ++row) {
    if (kFeatures[row].feature != static_cast<Feature>(row)) return false;
    if (kFeatures[row].targets.size() != (kTargets.size() - 1) * kColumnWidth + 1) return false;
  }
  return true;
}
static_assert(rowsFollowTheEnum());

const Target* findBy(auto key, auto member) {
  const auto* found = std::find_if(kTargets.begin(), kTargets.end(),
                                   [&](const Target& target) { return target.*member == key; });
  return found == kTargets.end() ? nullptr : found;
}

}  // namespace

bool Target::has(Feature feature) const {
  return kFeatures[static_cast<std::size_t>(feature)].targets[(this - kTargets.data()) * kColumnWidth] == 'x';
}

std::span<const Target> allTargets() { return kTargets; }
std::span<const FeatureRow> allFeatures() { return kFeatures; }
const Target* findTarget(std::string_view name) { return findBy(name, &Target::name); }
const Target* findTargetByElfMachine(unsigned elfMachine) { return findBy(elfMachine, &Target::elfMachine); }

}  // namespace gcnkit
