#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "target/generation.h"

namespace gcnkit {

enum class Feature {
  // Target id settings
  Xnack,
  Sramecc,
  // Waves and registers
  Wave32,
  Agprs,
  UnifiedVgprFile,  // AGPRs follow the VGPRs at accum_offset, and register tuples start at an even number
  GprIndexMode,
  RelativeMoves,  // v_movrel*
  // Entry state
  PackedWorkItemIds,
  WorkgroupIdsInTtmp,
  ArchitectedScratch,
  KernargPreload,
  // Scalar unit
  ScalarMulHigh,
  ScalarFloat,
  ScalarStores,
  // Vector unit
  CarrylessAdd,
  CompareWritesOnlyExec,  // v_cmpx leaves VCC alone
  KeepsHighHalf,          // every 16-bit result preserves the other half of its register
  IeeeModeBits,
  MadF32,
  PackedMath,
  PackedF32,
  DotProducts,
  True16,
  DualIssue,
  Sdwa,
  DppWaveShifts,  // wave_shl and its kin, and row_bcast
  Dpp8,
  Permlane16,
  Fp8Fnuz,
  Fp8Ocp,
  Fp6AndFp4,
  Mfma,
  SparseMatrix,
  MatrixFlushesDenormals,  // of f16 and bf16, whatever MODE says
  MatrixSaturates,         // under FP16_OVFL
  Wmma,
  // Memory
  GlobalInstructions,
  LdsNeedsM0,
  DirectToLds,
  FloatAtomicAdd,
  AtomicAddFlushes,  // the f32 add to global memory flushes denormals
  StoreCounter,
  SplitWaitCounters,
  SplitBarriers,
};

struct Target {
  std::string_view name;
  Generation generation;
  unsigned elfMachine;    // EF_AMDGPU_MACH
  unsigned sgprs;         // that an instruction can name
  unsigned ldsBytes;      // that one workgroup can have
  unsigned computeUnits;  // of the largest card with this target
  unsigned wavesPerComputeUnit;
  std::uint32_t rawBufferWord3;  // of a resource for untyped access, range-checked in bytes

  bool has(Feature feature) const;
  unsigned defaultWaveSize() const { return has(Feature::Wave32) ? 32 : 64; }
};

std::span<const Target> allTargets();
const Target* findTarget(std::string_view name);
const Target* findTargetByElfMachine(unsigned elfMachine);

struct FeatureRow {
  Feature feature;
  std::string_view name;     // as the macros spell it
  std::string_view targets;  // one mark a target, in the order of allTargets()
};
std::span<const FeatureRow> allFeatures();

// A target with its settings, as in gfx90a:sramecc+:xnack-. A setting left out means "either".
struct TargetId {
  const Target* target = nullptr;
  std::optional<bool> sramecc;
  std::optional<bool> xnack;

  // Throws InputError for an unknown target, or a setting that it does not have.
  static TargetId parse(std::string_view text);
  std::string text() const;
  // Whether code built for this id loads on the device.
  bool runsOn(const TargetId& device) const;
};

}  // namespace gcnkit
