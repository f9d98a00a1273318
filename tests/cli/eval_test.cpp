#include "cli/command.h"

namespace gcnkit {
namespace {

using testing::StartsWith;

TEST_F(Command, EvalsExamplesInTheManualRun) { expectExamples("eval.md"); }

TEST_F(Command, EvalGroupsTargetsAcrossWaveSizesOnlyWhereTheyAgree) {
  expect("gcnkit eval 'v_cmp_lt_u32 $s4, v0, 2' v0=lane --arch all --lanes 1-2,63", 0,
         "gfx803, gfx900, gfx906, gfx908, gfx90a, gfx942, gfx950, gfx1030, gfx1100, gfx1201 on the emulator\n"
         "  (waves of 32 have only the first 32 lanes)\n"
         "  s4 = 0x0000000000000003\n"
         "  lane   v0  ->  s4\n"
         "  1       1       1\n"
         "  2       2       0\n"
         "  63     63       0\n");
  const std::string count = "gcnkit eval 's_bcnt1_i32_$b s0, $exec' --show s0:u32 --arch gfx1100,gfx900";
  expect(count, 0, "gfx1100 on the emulator\n  s0 = 32\ngfx900 on the emulator\n  s0 = 64\n");
  expect(count + " --wave64", 0, "gfx1100, gfx900 on the emulator\n  s0 = 64\n");
}

TEST_F(Command, EvalShowsWhatChangedAndNothingElse) {
  const std::pair<const char*, const char*> cases[] = {
      {"'v_mov_b32 v1, 0xcdcdcdcd'", "lane           v1\n  0-63   0xcdcdcdcd\n"},
      {"'v_mov_b32 v1, 0' exec=0xf", "  0-3       1      0x00000000\n  4-63      0               -\n"},
      {"'v_mov_b32 v1, 7' v1=7", "  nothing changed\n"},
      {"'s_branch 1f; s_mov_b32 s0, 1; 1: s_cmp_eq_u32 0, 1'", "emulator\n  scc = 0\n"},
      {"'v_mov_b32_sdwa v1, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE' v0=0xab v1=0x11223344",
       "0x1122ab44\n"},
      {"'v_mov_b16 v1.h, 1' --arch gfx1100", "0x0001----\n"},
      {"'v_add_u32 v0, 1, v5'", "(not given, so 0: v5)"},
      {"'v_cvt_f64_i32 v[2:3], v0; v_mov_b32 v2, 1' v0=-2", "0x00000001  0xc0000000\n"},
      {"'v_mul_f32 v1, v0, v0' v0=1e-20 --mode denorm32=flush", " 0\n"},
      {"'v_add_f32 v2, v0, v1' v0=1.0 v1=1e-9 --mode round=up", " 1.0000001\n"},
      {"'v_mov_b32 v1, v0' v0=0x80ff017f --format i8", " 127,1,-1,-128\n"},
      {"'s_mov_b32 s1, 5' --format bin", "s1 = 0b00000000000000000000000000000101\n"},
      {"'v_movreld_b32 v1, 9' m0=3 --arch gfx1030 --format u32", "lane   v4\n  0-31    9\n"},
      {"'ds_write_b32 v0, v1' v0=lane*4 v1=lane exec=0x200 --format u32",
       "emulator\n  lds+32 = 0 9 0 0 0 0 0 0\n"},
      {"'flat_load_dword v2, v[0:1]' 'v[0:1]=buffer+4' buffer=1.5,2.5 --show v2:f32", " 2.5\n"},
      {"'scratch_store_dword off, v0, off; $wait; scratch_load_dword v1, off, off' v0=3", " 0x00000003\n"},
      {"'.rept COUNT; s_add_u32 s0, s0, 2; .endr' s0=1 --defsym COUNT=3", "s0 = 7\n"},
      {"\"$(printf 's_mov_b32 s0, 1 ; one\\r\\ns_mov_b32 s1, 2')\"", "s0 = 0x00000001\n  s1 = 0x00000002\n"}};
  for (const auto& [arguments, shown] : cases)
    expect(std::string("gcnkit eval ") + arguments, 0, HasSubstr(shown));
}

TEST_F(Command, EvalReportsTheCheckerOnceWithTheSnippetsLines) {
  for (const std::string start : {"s_nop 0", ".long 0xbf800000"}) {
    const Ran ran =
        run("gcnkit eval '" + start + "; ds_read_b32 v1, v0; v_not_b32 v2, v1' v0=0 --arch gfx900,gfx906");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err,
                AllOf(StartsWith("snippet:3: error: v1 is read"), HasSubstr("3 | v_not_b32 v2, v1")));
    EXPECT_EQ(ran.err.find("error:"), ran.err.rfind("error:"));
  }
}

TEST_F(Command, EvalPrintsALineOfJsonForEachGroup) {
  expect("gcnkit eval 's_mul_hi_u32 s0, -1, 4' --arch gfx803,gfx900,gfx1030 --json", 0,
         AllOf(StartsWith(R"({"targets":["gfx803"],"device":"the emulator","rejection":"snippet:1:1: error)"),
               HasSubstr(R"({"targets":["gfx900","gfx1030"],)"),
               HasSubstr(R"("scalars":{"s0":"3"},"lanes":{}})")));
}

TEST_F(Command, EvalRefusesBadInput) {
  const std::pair<const char*, const char*> cases[] = {
      {"''", "no instruction"},
      {"v_nonsense --arch all", "snippet:1:1: error: invalid instruction"},
      {"'v_permlane16_b32 v0, v1, s0, s1'", "assembles for gfx1030, gfx1100, gfx1201"},
      {"'s_mov_b32 s90, 0'", "belong to the wrapper"},
      {"s_endpgm", "ends the wave"},
      {"'s_branch nowhere'", "nowhere"},
      {"'s_mov_b32 s0, $nothing'", "$nothing is not defined"},
      {"'.rept 1000000000; s_nop 0; .endr'", "snippet:1: error: .rept blocks repeat"},
      {"'s_nop 0' v0", "as in v0=lane*4"},
      {"'s_nop 0' v256=1", "bad place 'v256'"},
      {"'s_nop 0' v0=1/0", "division by zero"},
      {"'s_nop 0' v0=0x100000000", "does not fit in 32 bits"},
      {"'s_nop 0' --format f8", "a format is"},
      {"'s_nop 0' --lanes 5-3", "--lanes takes lanes from 0 to 63"},
      {"'s_nop 0' --mode round=odd", "nearest up down zero"}};
  for (const auto& [arguments, cause] : cases)
    expect(std::string("gcnkit eval ") + arguments, 2, "", HasSubstr(cause));
}

}  // namespace
}  // namespace gcnkit
