// The compiled engines against the interpreter. The tests of the cuda engine are skipped without an NVIDIA
// card.
#include <gmock/gmock.h>

#include "emu/compiled/cuda/driver.h"
#include "engines/twins.h"

namespace gcnkit::emu {
namespace {

using testing::HasSubstr;

bool hasCard() {
  try {
    return cuda::Card().capability() != 0;
  } catch (const cuda::Missing&) {
    return false;
  }
}

class Compiled : public Tuned, public testing::WithParamInterface<Engine> {
 protected:
  void SetUp() override {
    if (GetParam() == Engine::Cuda && !hasCard()) GTEST_SKIP() << "no NVIDIA card";
  }

  static void expectAgreement(Twins& twins, u32 groups, u32 size,
                              std::initializer_list<u32> firstWords = {}) {
    twins.expectAgreement(GetParam(), groups, size, firstWords);
  }

  static void expectSameFault(const char* body, u32 groups, u32 size, Outcome outcome,
                              std::string_view words) {
    Rig rig(body, "gfx906", kWithLds);
    const LaunchResult expected = runOn(Engine::Interpreter, rig, groups, size);
    const LaunchResult result = runOn(GetParam(), rig, groups, size);
    ASSERT_EQ(result.outcome, outcome);
    const Diagnostic& fault = result.diagnostics.back();
    EXPECT_THAT(render(fault), HasSubstr(words));
    EXPECT_EQ(render(fault), render(expected.diagnostics.back()));
  }
};
INSTANTIATE_TEST_SUITE_P(, Compiled, testing::Values(Engine::Native, Engine::Cuda),
                         [](const auto& test) { return test.param == Engine::Native ? "native" : "cuda"; });

// The first words say how lanes map to addresses: (id >> shift & mask) * step, in the lanes of an EXEC mask.
TEST_P(Compiled, LoadsFromLdsInAnyPattern) {
  Twins twins(R"(s_load_dwordx4 s[8:11], s[4:5], 0
v_lshlrev_b32 v1, 4, v0
global_load_dwordx4 v[2:5], v1, s[4:5]
s_waitcnt vmcnt(0) lgkmcnt(0)
ds_write_b128 v1, v[2:5]
s_waitcnt lgkmcnt(0)
s_barrier
s_and_b32 exec_lo, exec_lo, s11
s_mov_b32 s6, 2
again: v_lshrrev_b32 v6, s8, v0
v_and_b32 v6, s9, v6
v_mul_lo_u32 v6, v6, s10
v_add_u32 v7, v2, v3
ds_read_b128 v[2:5], v6 offset:16
v_xor_b32 v7, v7, v2
ds_read_b64 v[2:3], v6 offset:72
v_mad_u32_u24 v7, v7, v3, v4
ds_read_b96 v[2:4], v6 offset:32
ds_read_b32 v6, v6 offset:4
v_add3_u32 v5, v5, v6, v7
s_sub_u32 s6, s6, 1
s_cmp_lg_u32 s6, 0
s_cbranch_scc1 again
s_mov_b64 exec, -1
global_store_dwordx4 v1, v[2:5], s[4:5]
s_endpgm)",
              "gfx906", kWithLds);
  for (const u32 step : {4, 8, 12, 16, 20}) {
    for (const auto [shift, mask] : {std::pair(4U, 15U), {0, 15}, {0, 63}, {0, 0}, {2, 31}}) {
      for (const u32 exec : {~0U, 0x8421f00eU}) expectAgreement(twins, 1, 256, {shift, mask, step, exec});
    }
  }
}

// The first words give the distance from lane to lane, and that from pass to pass.
TEST_P(Compiled, WalksMemoryInStrides) {
  Twins twins(R"(s_load_dwordx2 s[8:9], s[4:5], 0
s_waitcnt lgkmcnt(0)
v_mul_lo_u32 v1, v0, s8
v_add_u32 v1, 8, v1
v_mov_b32 v3, 0
again: global_load_dword v2, v1, s[4:5]
v_mov_b32 v5, s5
v_add_co_u32 v4, vcc, s4, v1
v_addc_co_u32 v5, vcc, 0, v5, vcc
v_add_u32 v3, v3, v2
global_store_dword v[4:5], v3, off
v_add_u32 v1, s9, v1
v_cmpx_gt_u32 vcc, 60000, v1
s_cbranch_execnz again
s_endpgm)");
  for (const u32 size : {256, 100}) {
    for (const u32 step : {4, 5, 8}) {
      for (const u32 stride : {2048, 4096, 4099}) expectAgreement(twins, 1, size, {step, stride});
    }
  }
}

// A compiler would fold these products away, and with them the flushing and the quieting.
TEST_P(Compiled, MultipliesByOne) {
  Twins twins(R"(v_lshlrev_b32 v1, 3, v0
v_mov_b32 v4, 1.0
v_add_u32 v2, 1, v0
v_mov_b32 v3, 0x7f800001
v_mul_f32 v2, v4, v2
v_mul_f32 v3, 1.0, v3
v_and_b32 v3, 0x7fc00000, v3
global_store_dwordx2 v1, v[2:3], s[4:5]
s_endpgm)",
              "gfx906", ".amdhsa_float_denorm_mode_32 0");
  expectAgreement(twins, 1, 64);
  EXPECT_EQ(twins.compiled.words[0], 0);
  EXPECT_EQ(twins.compiled.words[1], 0x7fc00000);
}

TEST_P(Compiled, SumsProductsOfSignedBytes) {
  Twins twins(R"(v_lshlrev_b32 v1, 3, v0
global_load_dwordx2 v[2:3], v1, s[4:5]
v_bfe_i32 v4, v2, 0, 8
v_bfe_i32 v5, v3, 0, 8
v_bfe_i32 v2, v2, 16, 8
v_bfe_i32 v3, v3, 16, 8
v_mul_i32_i24 v2, v3, v2
v_mad_i32_i24 v2, v5, v4, v2
global_store_dwordx4 v1, v[2:5], s[4:5] offset:1024
s_endpgm)");
  expectAgreement(twins, 1, 1);
}

// NVIDIA's assembler drops the sign when it joins two of these. In a loop, the selections are a minimum too.
TEST_P(Compiled, TakesExtremesOfANegatedValue) {
  Twins twins(R"(v_lshlrev_b32 v1, 4, v0
global_load_dwordx4 v[2:5], v1, s[4:5]
s_mov_b32 s6, 1
v_sub_u32 v6, 0, v2
v_max_i32 v6, v6, v3
v_max_i32 v6, v6, v4
v_sub_u32 v7, 0, v3
v_min3_i32 v7, v7, v2, v5
global_store_dwordx2 v1, v[6:7], s[4:5] offset:1024
again: v_sub_u32 v4, 0, v4
.irp other, v5, v2
v_cmp_lt_i32 vcc, v4, \other
v_cndmask_b32 v4, \other, v4, vcc
.endr
s_sub_u32 s6, s6, 1
s_cbranch_scc0 again
global_store_dword v1, v4, s[4:5]
s_endpgm)");
  expectAgreement(twins, 1, 64);
}

// No operand is a NaN or an infinity. The first word gives MODE's rounding and denormal fields.
TEST_P(Compiled, RoundsInEveryMode) {
  Twins twins(R"(s_load_dword s6, s[4:5], 0
v_lshlrev_b32 v1, 4, v0
global_load_dwordx4 v[2:5], v1, s[4:5]
s_waitcnt vmcnt(0) lgkmcnt(0)
.irp v, v2, v3, v4, v5
v_and_b32 \v, 0xbfffbfff, \v
.endr
s_setreg_b32 hwreg(HW_REG_MODE, 0, 8), s6
.macro keep instruction:vararg
\instruction
v_add_u32 v1, 1024, v1
global_store_dwordx2 v1, v[6:7], s[4:5]
.endm
keep v_add_f64 v[6:7], v[2:3], -v[4:5]
keep v_mul_f64 v[6:7], -v[2:3], v[4:5]
keep v_fma_f64 v[6:7], v[2:3], v[4:5], -v[2:3]
keep v_ldexp_f64 v[6:7], v[2:3], -16
keep v_trig_preop_f64 v[6:7], v[2:3], v4
keep v_fract_f64 v[6:7], v[2:3]
keep v_cvt_f32_f64 v6, v[2:3]
.irp name, sub_f32, add_f16, mul_f16, pk_add_f16
keep v_\name v6, v2, v3
.endr
.irp name, fma_f32, fma_f16, fma_mixlo_f16, div_fmas_f32
keep v_\name v6, v2, -v3, v4
.endr
.irp name, cvt_f16_f32, cvt_f32_i32, cvt_f32_u32, cvt_f16_i16, fract_f32
keep v_\name v6, v2
.endr
s_endpgm)");
  for (const u32 mode : {0xf5, 0xfa, 0xff, 0xf6}) expectAgreement(twins, 1, 64, {mode});
}

// The first word is the resource's last. Floats are left to the instruction tests, since these words hold
// NaNs.
TEST_P(Compiled, ConvertsEveryFormat) {
  Twins twins(R"(s_load_dword s11, s[4:5], 0
s_mov_b32 s8, s4
s_or_b32 s9, s5, 16 << 16
s_movk_i32 s10, 190
s_waitcnt lgkmcnt(0)
v_lshlrev_b32 v1, 4, v0
buffer_load_format_xyzw v[2:5], v0, s[8:11], 0 idxen
buffer_load_format_d16_xyz v[6:7], v0, s[8:11], 0 idxen
global_store_dwordx4 v1, v[2:5], s[4:5] offset:1024
global_store_dwordx2 v1, v[6:7], s[4:5] offset:2048
v_add_u32 v0, 128, v0
buffer_store_format_xyz v[3:5], v0, s[8:11], 0 idxen
s_endpgm)");
  for (const u32 layout : {1, 2, 3, 5, 6, 7, 8, 9, 10, 12}) {
    for (const u32 numeric : {0, 1, 4, 5}) {
      for (const u32 selects : {07654, 04167})
        expectAgreement(twins, 1, 63, {layout << 15 | numeric << 12 | selects});
    }
  }
}

TEST_P(Compiled, CountsInstructionsOnTheClock) {
  Twins twins(R"(s_movk_i32 s8, 1000
again: s_sub_u32 s8, s8, 1
s_cbranch_scc0 again
s_memtime s[6:7]
s_waitcnt lgkmcnt(0)
s_store_dwordx2 s[6:7], s[4:5], 0
s_endpgm)");
  expectAgreement(twins, 1, 64);
  EXPECT_EQ(twins.compiled.words[0], 4 + 2 * 1001 + 1);
}

// Only one lane wins each round.
TEST_P(Compiled, RetriesACompareAndSwap) {
  Twins twins(R"(global_load_dword v3, v1, s[4:5]
again: v_add_u32 v2, v3, v0
global_atomic_cmpswap v4, v1, v[2:3], s[4:5] glc
v_cmpx_ne_u32 vcc, v4, v3
v_mov_b32 v3, v4
s_cbranch_execnz again
s_endpgm)");
  expectAgreement(twins, 2, 100);
}

// Enough waves for the cuda engine's quick build. The groups that reach the second buffer are not probed.
TEST_P(Compiled, FollowsAPointerInMemoryFromLateGroups) {
  Rig rig(R"(s_cmp_lt_u32 s2, 9990
s_cbranch_scc1 count
s_load_dwordx2 s[4:5], s[4:5], 8
s_waitcnt lgkmcnt(0)
count: global_atomic_add v1, v0, s[4:5]
s_endpgm)");
  auto* other = reinterpret_cast<u32*>(rig.memory().allocate(sizeof(u32), MemoryKind::Device));
  std::memcpy(rig.words + 2, static_cast<const void*>(&other), sizeof(u64));
  const LaunchResult result = runOn(GetParam(), rig, 10'000, 64);
  EXPECT_EQ(reportOf(result), "");
  EXPECT_EQ(result.engine, GetParam());
  EXPECT_EQ(rig.words[0], 9990 * 2016);
  EXPECT_EQ(*other, 10 * 2016);
}

// The cuda engine starts from what it learned of the last launch, where the other store was the one that ran.
TEST_P(Compiled, TakesAnotherPathInALaterLaunch) {
  Rig rig(R"(s_load_dword s6, s[4:5], 0
s_waitcnt lgkmcnt(0)
s_cmp_eq_u32 s6, 0
s_cbranch_scc1 first
global_atomic_add v1, v0, s[4:5] offset:8
s_endpgm
first: global_atomic_add v1, v0, s[4:5] offset:4
s_endpgm)");
  for (const u32 path : {0, 0, 1, 0, 1}) {
    rig.words[0] = path;
    EXPECT_EQ(runOn(GetParam(), rig, 10'000, 64).engine, GetParam());
  }
  EXPECT_EQ(rig.words[1], 3 * 10'000 * 2016);
  EXPECT_EQ(rig.words[2], 2 * 10'000 * 2016);
}

TEST_P(Compiled, ReportsTheFirstGroupThatLeavesABuffer) {
  expectSameFault(R"(v_lshl_add_u32 v1, s2, 6, v0
v_lshlrev_b32 v1, 2, v1
global_store_dword v1, v0, s[4:5] offset:8
s_endpgm)",
                  10'000, 64, Outcome::BadAddress,
                  "k.s:10: error: lane 62 of global_store_dword is out of bounds");
}

TEST_P(Compiled, ReportsATrapInALateGroup) {
  expectSameFault("s_cmp_lt_u32 s2, 9000\ns_cbranch_scc1 done\ns_trap 2\ndone: s_endpgm", 9001, 64,
                  Outcome::Trap, "k.s:10: error: `s_trap 2` aborts the kernel");
}

TEST_P(Compiled, ReportsALoopThatRunsOffABuffer) {
  expectSameFault(R"(v_lshlrev_b32 v1, 2, v0
again: global_load_dword v2, v1, s[4:5]
v_add_u32 v1, 256, v1
s_branch again)",
                  1, 64, Outcome::BadAddress, "starts just past the end");
}

TEST_P(Compiled, ReportsAGatherThatEndsPastABuffer) {
  expectSameFault(R"(v_mul_u32_u24 v1, 1000, v0
again: global_load_dword v2, v1, s[4:5]
v_add_u32 v1, 1, v1
s_branch again)",
                  1, 64, Outcome::BadAddress, "ends 1 byte past the end");
}

TEST_P(Compiled, ReportsALoopThatRunsOffLds) {
  expectSameFault(R"(again: ds_read_b64 v[2:3], v1 offset:4
v_add_u32 v1, 8, v1
s_branch again)",
                  1, 64, Outcome::BadAddress, "8 bytes at LDS address 0xffc");
}

TEST_P(Compiled, ReportsAnInstructionThatIsNotModelledOnlyIfItIsReached) {
  const char* body = "s_cmp_lt_u32 s2, 2\ns_cbranch_scc1 done\nds_add_u32 v1, v1 gds\ndone: s_endpgm";
  expectSameFault(body, 3, 64, Outcome::BadInstruction, "GDS is not modelled");
  Rig rig(body);
  EXPECT_EQ(runOn(GetParam(), rig, 2, 64).engine, GetParam());
}

TEST_P(Compiled, FindsAnEndlessLoop) {
  Rig rig("spin: global_store_dword v1, v1, s[4:5]\ns_branch spin");
  const LaunchResult result =
      rig.run({}, {.checks = Checks::Bounds, .engine = GetParam(), .instructionBudget = 1'000'000});
  EXPECT_EQ(result.outcome, Outcome::Endless);
  EXPECT_THAT(reportOf(result), HasSubstr("keeps returning here"));
}

TEST_P(Compiled, LetsAGroupWaitForAnother) {
  Rig rig(R"(s_cmp_eq_u32 s2, 7
s_cbranch_scc1 set
spin: global_load_dword v2, v1, s[4:5] glc
v_cmp_eq_u32 vcc, 0, v2
s_cbranch_vccnz spin
set: v_mov_b32 v2, 1
global_atomic_add v1, v2, s[4:5]
s_endpgm)");
  const LaunchResult result = runOn(GetParam(), rig, 8, 1);
  EXPECT_EQ(reportOf(result), "");
  EXPECT_EQ(rig.words[0], 8);
}

// Group g leaves in word g + 1 the sum of g, taken as often as the first word says.
constexpr const char* kCounter = R"(s_load_dword s6, s[4:5], 0
s_mov_b32 s7, 0
s_waitcnt lgkmcnt(0)
again: s_add_u32 s7, s7, s2
.rept 96
s_nop 0
.endr
s_sub_u32 s6, s6, 1
s_cmp_lg_u32 s6, 0
s_cbranch_scc1 again
v_lshlrev_b32 v1, 2, s2
v_mov_b32 v2, s7
global_store_dword v1, v2, s[4:5] offset:4
s_endpgm)";

using LockStep = WithCache;

// Each wave reads the other's word and then overwrites its own, with no barrier between.
TEST_F(LockStep, NativeWavesReadLdsBeforeAnyStoresAgain) {
  Rig rig(R"(v_lshlrev_b32 v1, 2, v0
v_xor_b32 v2, 256, v1
ds_write_b32 v1, v0
s_barrier
ds_read_b32 v3, v2
ds_write_b32 v1, v1
global_store_dword v1, v3, s[4:5]
s_endpgm)",
          "gfx906", kWithLds);
  EXPECT_EQ(runOn(Engine::Native, rig, 1, 128).instructions, 2 * 11);
  for (u32 id = 0; id < 128; ++id) ASSERT_EQ(rig.words[id], id ^ 64);
}

using Promotion = WithCache;

TEST_F(Promotion, MovesOnlyALongLaunchThatChecksOnlyBounds) {
  const auto engineFor = [](u32 passes, Engine asked, Checks checks) {
    Rig rig(kCounter);
    rig.words[0] = passes;
    const LaunchResult result =
        rig.run({.workItems = {64, 1, 1}}, {.threads = 1, .checks = checks, .engine = asked});
    for (u32 group = 0; group < 64; ++group) EXPECT_EQ(rig.words[1 + group], group * passes);
    EXPECT_EQ(result.instructions, 64 * (100 * u64{passes} + 10));
    return result.engine;
  };
  EXPECT_EQ(engineFor(50'000, Engine::Automatic, Checks::Bounds), Engine::Native);
  EXPECT_EQ(engineFor(5'000, Engine::Automatic, Checks::Bounds), Engine::Interpreter);
  EXPECT_EQ(engineFor(50'000, Engine::Interpreter, Checks::Bounds), Engine::Interpreter);
  EXPECT_EQ(engineFor(35'000, Engine::Automatic, Checks::All), Engine::Interpreter);
}

using Fallback = WithCache;

TEST_F(Fallback, InterpretsWithANoteIfClangIsMissing) {
  Rig rig(std::string("s_mov_b32 s9, 0x51ce\n") + kCounter);  // so that no other test has compiled it
  rig.words[0] = 5;
  const ScopedVariable clang("GCNKIT_CLANG", "/nonexistent/clang");
  const LaunchResult result = runOn(Engine::Native, rig, 3, 1);
  EXPECT_EQ(result.outcome, Outcome::Done);
  EXPECT_EQ(result.engine, Engine::Interpreter);
  EXPECT_EQ(rig.words[3], 10);
  EXPECT_THAT(
      reportOf(result),
      HasSubstr(
          "note: k runs on the interpreter, and not on the native engine: cannot run /nonexistent/clang"));
}

TEST_F(Fallback, InterpretsAHugeKernel) {
  Rig rig(".rept 20001\ns_nop 0\n.endr\ns_endpgm");
  EXPECT_THAT(reportOf(runOn(Engine::Native, rig, 1, 1)), HasSubstr("it has over 20000 instructions"));
}

TEST_F(Fallback, TheCardLeavesAJoinToTheInterpreterAndItsStoresDoNotCountTwice) {
  Rig rig("v_mov_b32 v2, 1\nglobal_atomic_add v1, v2, s[4:5]\ns_mov_b32 s7, 0\ns_cbranch_join s7\ns_endpgm");
  const LaunchResult result = runOn(Engine::Cuda, rig, 1, 1);
  if (!hasCard()) {
    EXPECT_EQ(result.outcome, Outcome::BadLaunch);
    EXPECT_THAT(reportOf(result), HasSubstr("the cuda engine cannot run k: "));
    return;
  }
  EXPECT_THAT(reportOf(result), HasSubstr("k.s:11: note: k runs on the interpreter"));
  EXPECT_EQ(rig.words[0], 1);
}

}  // namespace
}  // namespace gcnkit::emu
