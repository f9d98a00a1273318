#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cfenv>

#include "emu/observer.h"
#include "emu/rig.h"

namespace gcnkit::emu {
namespace {

using testing::HasSubstr;

// Work-items for which `setter` leaves SCC set store 1 to the flag. The others spin until they see it.
std::string handOff(std::string_view setter) {
  return fmt::format(R"({}
s_cbranch_scc1 set
spin: global_load_dword v2, v1, s[4:5] glc
s_waitcnt vmcnt(0)
v_cmp_eq_u32 vcc, 0, v2
s_cbranch_vccnz spin
s_endpgm
set: v_mov_b32 v2, 1
global_store_dword v1, v2, s[4:5]
s_endpgm)",
                     setter);
}

TEST(Progress, AWaveMayWaitForALaterWaveOfItsGroup) {
  const LaunchResult result = Rig(handOff("v_readfirstlane_b32 s6, v0\ns_cmp_eq_u32 s6, 192")).run(1, 256);
  EXPECT_EQ(result.outcome, Outcome::Done);
  EXPECT_EQ(reportOf(result), "");
}

TEST(Progress, AGroupMayWaitForTheLastOne) {
  const LaunchResult result = Rig(handOff("s_cmp_eq_u32 s2, 99")).run(100, 128);
  EXPECT_EQ(result.outcome, Outcome::Done);
  EXPECT_EQ(reportOf(result), "");
}

TEST(Progress, WarnsIfACardCouldNotHoldAllThatWait) {
  const LaunchResult result = Rig(handOff("s_cmp_eq_u32 s2, 199")).run(200, 1024);
  EXPECT_EQ(result.outcome, Outcome::Done);
  EXPECT_THAT(reportOf(result), HasSubstr("a gfx906 card keeps at most 128 resident"));
}

TEST(Progress, EachGroupMayWaitForTheNext) {
  Rig rig(R"(s_lshl_b32 s6, s2, 2
v_mov_b32 v3, s6
spin: global_load_dword v2, v3, s[4:5] offset:4 glc
s_waitcnt vmcnt(0)
v_cmp_eq_u32 vcc, 0, v2
s_cbranch_vccnz spin
v_add_u32 v2, 1, v2
global_store_dword v3, v2, s[4:5]
s_endpgm)");
  rig.words[20] = 1;
  EXPECT_EQ(rig.run(20, 64).outcome, Outcome::Done);
  EXPECT_EQ(rig.words[0], 21);
}

TEST(Endless, ARepeatingStateIsFoundLongBeforeTheBudget) {
  for (const std::string& body :
       {std::string("1: s_branch 1b"), std::string("1: s_barrier\ns_branch 1b"),
        std::string("1: global_store_dword v1, v1, s[4:5]\ns_branch 1b"),
        std::string(
            "v_readfirstlane_b32 s6, v0\ns_cmp_eq_u32 s6, 0\n1: s_cbranch_scc1 1b\ns_barrier\ns_endpgm"),
        handOff("s_cmp_eq_u32 s2, -1")}) {
    const LaunchResult result = Rig(body).run(3, 256);
    EXPECT_EQ(result.outcome, Outcome::Endless) << body;
    EXPECT_THAT(reportOf(result), HasSubstr("error: endless loop")) << body;
    EXPECT_LT(result.instructions, 1'000'000) << body;
  }
}

TEST(Endless, AHugeGridOfEndlessGroupsStopsToo) {
  const LaunchResult result = Rig("1: s_branch 1b").run(1'000'000, 1024);
  EXPECT_EQ(result.outcome, Outcome::Endless);
  EXPECT_LT(result.instructions, 100'000'000);
}

TEST(Endless, ALoopThatCountsInMemoryAloneIsNotEndless) {
  Rig rig(R"(1: global_load_dword v2, v1, s[4:5]
s_waitcnt vmcnt(0)
v_add_u32 v2, 1, v2
global_store_dword v1, v2, s[4:5]
v_cmp_gt_u32 vcc, 50000, v2
v_mov_b32 v2, 0
s_cbranch_vccnz 1b
s_endpgm)");
  EXPECT_EQ(rig.run(1, 64).outcome, Outcome::Done);
  EXPECT_EQ(rig.words[0], 50000);
}

TEST(Faults, TheLowestGroupIsReportedOnAnyNumberOfThreads) {
  Rig rig("s_lshl_b32 s6, s2, 2\nv_mov_b32 v3, s6\nglobal_store_dword v3, v1, s[4:5]\ns_endpgm");
  for (const unsigned threads : {1, 2, 8}) {
    const LaunchResult result = rig.run({.workItems = {40'000, 1, 1}}, {.threads = threads});
    EXPECT_EQ(result.outcome, Outcome::BadAddress);
    EXPECT_THAT(reportOf(result), HasSubstr("workgroup (16384, 0, 0)"));
  }
}

TEST(Faults, NameBadControlFlowAndRegisters) {
  for (const auto& [body, cause] : {std::pair{"s_mov_b32 s6, 0", "runs off the end"},
                                    {"s_setpc_b64 s[4:5]", "which is not an instruction of this code object"},
                                    {".long 0xffffffff", "0xffffffff is not a gfx906 instruction"},
                                    {"v_mov_b32 v8, 0\ns_endpgm", "v8 is past the 8 VGPRs"}}) {
    EXPECT_THAT(reportOf(Rig(body).run(1, 64)), HasSubstr(cause));
  }
}

TEST(Faults, AnInstructionThatIsNeverReachedIsHarmless) {
  EXPECT_EQ(Rig("s_branch 1f\n.long 0xffffffff\n1: s_endpgm").run(1, 64).outcome, Outcome::Done);
}

TEST(Entry, PartialGroupsGetTheirOwnWorkItemsOnly) {
  Rig rig(R"(v_mad_u32_u24 v0, s2, 4, v0
v_mad_u32_u24 v2, v2, 8, v0
v_lshlrev_b32 v2, 2, v2
v_mov_b32 v3, 1
global_atomic_add v2, v3, s[4:5]
s_endpgm)",
          "gfx906", ".amdhsa_system_vgpr_workitem_id 2");
  ASSERT_EQ(rig.run({.workItems = {7, 5, 3}, .groupSize = {4, 5, 3}}).outcome, Outcome::Done);
  for (unsigned index = 0; index < 32; ++index)
    EXPECT_EQ(rig.words[index], index % 8 < 7 && index / 8 < 3 ? 5 : 0) << index;
}

TEST(Entry, PreloadedArgumentsSkipThePrologue) {
  Rig rig(
      "s_endpgm\n.p2align 8\nv_mov_b32 v1, 0\nv_mov_b32 v2, 7\nglobal_store_dword v1, v2, s[2:3]\ns_endpgm",
      "gfx942", ".amdhsa_accum_offset 8\n.amdhsa_user_sgpr_kernarg_preload_length 2");
  ASSERT_EQ(rig.run(1, 1).outcome, Outcome::Done);
  EXPECT_EQ(rig.words[0], 7);
}

TEST(Host, ItsRoundingModeNeitherReachesTheKernelNorChanges) {
  Rig rig("v_mov_b32 v2, 1.0\nv_add_f32 v2, 0x30000000, v2\nglobal_store_dword v1, v2, s[4:5]\ns_endpgm");
  std::fesetround(FE_UPWARD);
  rig.run(1, 1);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(rig.words[0], 0x3f800000);
}

// Each wave reads the other's word and then overwrites its own, as GEMMs do that count on a card's timing.
TEST(Launch, LetsAllWavesReadLdsBeforeOneRefillsIt) {
  for (const Checks checks : {Checks::All, Checks::Bounds}) {
    Rig rig(R"(v_lshlrev_b32 v2, 2, v0
v_xor_b32 v3, 256, v2
ds_write_b32 v2, v0
s_waitcnt lgkmcnt(0)
s_barrier
ds_read_b32 v4, v3
s_waitcnt lgkmcnt(0)
ds_write_b32 v2, v1
global_store_dword v2, v4, s[4:5]
s_endpgm)");
    const LaunchResult result = rig.run(
        {.workItems = {128, 1, 1}, .groupSize = {128, 1, 1}, .dynamicLdsBytes = 512}, {.checks = checks});
    EXPECT_EQ(result.outcome, Outcome::Done);
    EXPECT_EQ(result.instructions, 2 * 13);
    EXPECT_EQ(result.diagnostics.size(), checks == Checks::All ? 1 : 0) << reportOf(result);
    for (u32 item = 0; item < 128; ++item) ASSERT_EQ(rig.words[item], item ^ 64);
  }
}

TEST(Launch, TellsAnObserverOfEachAccess) {
  struct Recorder : Observer {
    std::vector<std::tuple<std::string, Region, u64>> seen;
    void onAccess(const Wave&, const MemoryEvent& event) override {
      if (event.addresses.lanes != 1)
        seen.emplace_back(event.instruction.mnemonic, event.region, event.address(3));
    }
  } recorder;
  Rig rig(
      "v_lshlrev_b32 v2, 2, v0\nds_write_b32 v2, v5 offset:8\nglobal_store_dword v2, v5, s[4:5]\ns_endpgm");
  const LaunchResult result =
      rig.run({.workItems = {64, 1, 1}, .groupSize = {64, 1, 1}, .dynamicLdsBytes = 512},
              {.checks = Checks::Bounds, .observers = std::array<Observer*, 1>{&recorder}});
  EXPECT_EQ(reportOf(result), "");
  EXPECT_THAT(recorder.seen, testing::ElementsAre(std::tuple("ds_write_b32", Region::Lds, 20),
                                                  std::tuple("global_store_dword", Region::Global,
                                                             reinterpret_cast<u64>(rig.words + 3))));
}

}  // namespace
}  // namespace gcnkit::emu
