#include "cli/command.h"

namespace gcnkit {
namespace {

using testing::MatchesRegex;

class CheckCommand : public Command {
 protected:
  // `mark` without its wait.
  CheckCommand() { expect("sed 's/s_waitcnt 0/s_nop 0/' kernel.s >early.s", 0, ""); }
};

TEST_F(CheckCommand, TheExampleInTheManualRuns) { expectExamples("checks.md"); }

TEST_F(CheckCommand, NamesTheTargetsThatShareAReport) {
  expect("gcnkit check kernel.s --arch all --wave64", 0, HasSubstr("0 errors and 0 warnings"));
  expect("gcnkit check early.s --arch gfx803,gfx900,gfx1201 --wave64", 1, HasSubstr("2 errors"),
         AllOf(HasSubstr(errorAt("v_or_b32").replace(0, 6, "early")), HasSubstr("for gfx803, for gfx900\n"),
               HasSubstr("fix: s_wait_kmcnt 0")));
  expect("gcnkit check early.s --arch gfx900 --kernel spin", 0, HasSubstr("of 1 kernel"));
  expect("gcnkit check early.s --arch gfx900 --allow unset,wait", 0, HasSubstr("0 errors"));
}

TEST_F(CheckCommand, TakesSeveralFiles) {
  expect("gcnkit check kernel.s early.s --arch gfx900 --kernel mark", 1, HasSubstr("1 error and 0 warnings"),
         HasSubstr("early.s:"));
}

TEST_F(CheckCommand, NamesTheRuleNearestToAMisspeltOne) {
  expect("gcnkit check kernel.s --arch gfx900 --allow wait,dpp", 2, "",
         HasSubstr("no rule 'dpp'; the nearest is 'hazard-dpp'"));
  expect("GCNKIT_ALLOW=lds_race gcnkit exec -- true", 2, "", HasSubstr("the nearest is 'lds-race'"));
  expect("sed -i '/v_or_b32/s|$| ; gcnkit-allow: wiat|' early.s; gcnkit check early.s --arch gfx900", 1,
         HasSubstr("1 error and 1 warning"),
         HasSubstr("warning: this waives nothing: there is no rule 'wiat'; the nearest is 'wait'"));
}

TEST_F(CheckCommand, LeadsWithTheUsersLineAndNotTheMacroLibrarys) {
  folder.write("sum.s", R"(.include "gcnkit.inc"
.kernel sum
  .arg data, float*
  .vgpr x, y
.body
  global_load_dword v[x], v[local_id_x], s[data:data+1]
  add_u32 v[y], v[x], v[x]
.end_kernel
)");
  expect("gcnkit check sum.s --arch gfx906", 1, HasSubstr("1 error"),
         AllOf(testing::StartsWith("sum.s:7: error: "), HasSubstr("in the macro library")));
}

TEST_F(CheckCommand, TakesCodeObjectsAndBundlesWithOrWithoutLines) {
  expect("gcnkit build early.s --arch gfx900 -o early; gcnkit build kernel.s --arch gfx906 -o good", 0, "");
  expect("gcnkit check early", 1, HasSubstr("1 error"), HasSubstr("early.s:"));
  std::string bare = read("early");
  bare.replace(bare.find(".debug_line\0", 0, 12), 6, ".other");
  folder.write("bundle", bundleOf({{"gfx900", bare}, {"gfx906", read("good")}}));
  expect("gcnkit check bundle", 1, HasSubstr("1 error"),
         AllOf(HasSubstr("mark+0x18: error: "), HasSubstr("mark+0x8: note: "), HasSubstr("for gfx900")));
  expect("gcnkit check bundle --arch gfx906", 0, HasSubstr("0 errors"));
}

TEST_F(CheckCommand, ReadsGenericCodeAsForAMemberOfItsFamily) {
  // In version 6, with gfx9-generic's machine number and version 1 of its family.
  expect("gcnkit build early.s --arch gfx900 -o early", 0, "");
  std::string generic = read("early");
  generic[8] = 4;
  generic[48] = 0x51;
  generic[51] = 1;
  folder.write("bundle", bundleOf({{"gfx9-generic", generic}}));
  expect("gcnkit check bundle --arch gfx1030,gfx906", 1, HasSubstr("1 error"), HasSubstr("for gfx9-generic"));
  expect("gcnkit check bundle --arch gfx1030", 2, "", HasSubstr("no kernel for gfx1030"));
}

TEST_F(CheckCommand, RefusesWhatItCannotCheck) {
  expect("gcnkit check kernel.s", 2, "", HasSubstr("--arch"));
  expect("gcnkit check kernel.s --arch gfx900 --kernel absent", 2, "",
         HasSubstr("no kernel 'absent'; it has "));
  expect("gcnkit check kernel.s --arch gfx900 --json --sarif", 2, "", HasSubstr("choose one"));
  expect("gcnkit check kernel.s --arch gfx900 --dynamic-lds 1k", 2, "", HasSubstr("'1k'"));
  expect("echo s_wait_kmcnt 0 >>kernel.s; gcnkit check kernel.s --arch gfx1201,gfx900 --wave64", 2, "",
         HasSubstr("for gfx900"));
}

TEST_F(CheckCommand, JsonAndSarifHoldBothPlaces) {
  expect("gcnkit check early.s --arch gfx900 --json", 1,
         MatchesRegex(R"(\{"severity":"error","rule":"wait",.*"notes":\[\{"message":"loaded here.*\}.)"));
  folder.write("read.py", R"(import json, sys
log = json.load(sys.stdin)
[run] = log["runs"]
[result] = run["results"]
print(log["version"], run["tool"]["driver"]["rules"], result["ruleId"], result["level"])
for place in result["locations"] + result["relatedLocations"]:
    uri, region = place["physicalLocation"]["artifactLocation"]["uri"], place["physicalLocation"]["region"]
    print(uri, open("a b.s").readlines()[region["startLine"] - 1].split()[0]))");
  expect("mv early.s 'a b.s'; gcnkit check 'a b.s' --arch gfx900 --sarif | python3 read.py", 0,
         "2.1.0 [{'id': 'wait'}] wait error\na%20b.s v_or_b32\na%20b.s s_load_dwordx2\n");
}

TEST_F(CheckCommand, AnErrorAtALaunchIsStatus1UnlessItIsWaived) {
  const std::string build = "gcnkit build early.s --arch gfx900 -o k; gcnkit exec --arch gfx900 ";
  for (const char* checks : {"--checks all", "--checks bounds"}) {
    expect(build + checks + " -- launch k mark 64", 1, HasSubstr("hipSuccess, 42"), HasSubstr("[wait]"));
  }
  expect(build + "-- launch k spin 1", 0, HasSubstr("hipSuccess"));
  expect(build + "--allow wait -- launch k mark 64", 0, HasSubstr("hipSuccess, 42"));
  expect("sed -i '/^  v_/s|$| // gcnkit-allow: wait|' early.s;" + build + "-- launch k mark 64", 0,
         HasSubstr("hipSuccess, 42"));
}

}  // namespace
}  // namespace gcnkit
