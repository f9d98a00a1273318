#include "cli/command.h"

#include <csignal>
#include <set>
#include <sstream>

#include "object/code_object.h"

namespace gcnkit {
namespace {

class Exec : public Command {
 protected:
  Exec() { expect("gcnkit build kernel.s --arch gfx900 --defsym WITH_IMAGE=1 -o k.hsaco", 0, ""); }
};

TEST_F(Command, BadUsageIsStatus2AndNamesTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"gcnkit", "the commands are build, check"},
      {"gcnkit build kernel.s --arch all -o k", "is for one target"},
      {"gcnkit exec true", "put -- before the program"},
      {"gcnkit biuld", "no command 'biuld'"},
      {"gcnkit build kernel.s -o k", "--arch"},
      {"gcnkit build kernel.s --arch gfx999 -o k", "gfx999"},
      {"gcnkit build absent.s --arch gfx900 -o k", "absent.s"},
      {"gcnkit build kernel.s --arch gfx900 -o absent/k", "cannot write"},
      {"gcnkit build kernel.s --arch gfx900 -o .", "not a regular file"},
      {"gcnkit exec --arch gfx900", "name a program"},
      {"gcnkit exec --arch gfx900,gfx999 -- true", "gfx999"},
      {"gcnkit exec --threads 0 -- true", "--threads"},
      {"gcnkit exec --threads 2x -- true", "--threads"},
      {"gcnkit exec --max-instructions 99999999999999999999 -- true", "--max-instructions"},
      {"gcnkit exec --checks none -- true", "all or bounds"},
      {"gcnkit exec --device cpu -- true", "emu, gpu or auto"},
      {"gcnkit exec -- ./absent", "cannot start ./absent"},
      {"gcnkit exec -- ./kernel.s", "Permission denied"}};
  for (const auto& [script, cause] : cases) expect(script, 2, "", HasSubstr(cause));
}

TEST_F(Command, BuildTakesIncludeFoldersSymbolsAndWaveSize) {
  fs::create_directory(folder.path() / "[a, b]");
  folder.write("[a, b]/size.inc", ".if SIZE != 3\n.error \"wrong size\"\n.endif\n");
  folder.write("main.s", ".include \"size.inc\"\n" + read("kernel.s"));
  expect("gcnkit build -I '[a, b]' --defsym SIZE=3 main.s --wave64 --arch gfx1030 -o k.hsaco", 0, "");
  EXPECT_EQ(CodeObject::read(folder.path() / "k.hsaco")->findKernel("mark")->descriptor.waveSize, 64);
}

TEST_F(Command, BuildLeavesItsInputAndAnOldOutputAloneWhenItFails) {
  const std::string source = read("kernel.s");
  expect("ln kernel.s link; gcnkit build kernel.s --arch gfx900 -o link", 2, "",
         HasSubstr("is a source file"));
  EXPECT_EQ(read("kernel.s"), source);
  folder.write("bad.s", "v_nonsense\n");
  folder.write("k.hsaco", "old");
  expect("gcnkit build bad.s --arch gfx900 -o k.hsaco", 2, "", HasSubstr("bad.s:1"));
  EXPECT_EQ(read("k.hsaco"), "old");
}

TEST_F(Command, HelpIsACommandToo) { expect("gcnkit help bind", 0, HasSubstr("Usage: gcnkit bind")); }

TEST_F(Command, BuildCanThrowItsOutputsAway) {
  expect("gcnkit build kernel.s --arch gfx900 -o /dev/null --depfile /dev/null; test -c /dev/null", 0, "");
}

TEST_F(Command, AKilledBuildLeavesNoFile) {
  folder.write("killer", "#!/bin/sh\nkill -KILL $PPID\n");
  expect(R"sh(mkdir tmp; chmod +x killer
            ! TMPDIR=tmp GCNKIT_CLANG=./killer gcnkit build kernel.s --arch gfx900 -o k
            for try in $(seq 600); do [ -z "$(ls tmp)" ] || sleep 0.05; done; ls tmp)sh",
         0, "", testing::_);
}

TEST_F(Command, ExecShowsTheMacrosPrintsAndFailedAssertions) {
  folder.write("talk.s", R"(.include "gcnkit.inc"
.kernel talk
  .arg value, uint
  .arg out, uint*
.body
  keep_lanes lt_u32, v[local_id_x], 2
  printf "%u of %u\n", v[local_id_x], s[value]
  assert lt_u32, v[local_id_x], LIMIT, "lane %u", v[local_id_x]
.end_kernel
)");
  const std::string launch = " --arch gfx942 -o k; gcnkit exec -- launch k talk 1";
  expect("gcnkit build talk.s --defsym LIMIT=2" + launch, 0,
         testing::StartsWith("0 of 42\n1 of 42\ngcnkit emulator"));
  expect("gcnkit build talk.s --defsym LIMIT=1" + launch, 1, HasSubstr("1 of 42"),
         HasSubstr("talk.s:8: error: lane 1 [assert]"));
  // A host that reads the buffers itself gets each line once.
  expect("gcnkit run talk.s --defsym LIMIT=2 value=7 out=null | grep -c ' of 7'", 0, "2\n");
}

TEST_F(Exec, GivesTheEmulatorToLinkedAndOpenedHipDespiteAnRpath) {
  expect("gcnkit exec --arch gfx900 -- launch k.hsaco mark 64", 0,
         "gcnkit emulator (gfx900): hipSuccess, 42\n");
  expect("gcnkit exec --arch gfx900,gfx90a:xnack-,gfx1100 -- count_devices", 0, "3\n");
  expect("gcnkit exec -- launch k.hsaco mark 64", 3, "", AllOf(HasSubstr("gfx900"), HasSubstr("gfx942")));
}

TEST_F(Command, ExecWorksFromAFolderWithASpace) {
  expect(R"(mkdir -p "a b/bin"; cp "$BUILD/bin/gcnkit" "a b/bin"; ln -s "$BUILD/lib" "a b/lib"
            "a b/bin/gcnkit" exec -- count_devices)",
         0, "1\n");
}

TEST_F(Command, ExecPassesArgumentsInputAndStatusThrough) {
  expect("gcnkit exec -- printf '%s|' '' '[a,b]' -- --help 'x y'", 0, "|[a,b]|--|--help|x y|");
  expect("echo in | gcnkit exec -- cat", 0, "in\n");
  expect("gcnkit exec -- sh -c 'exit 7'", 7, "");
}

TEST_F(Command, ExecPassesSignalsBothWaysAndLeavesNoFile) {
  expect("mkdir tmp; TMPDIR=tmp exec gcnkit exec -- sh -c 'kill -TERM $$'", -SIGTERM, "");
  EXPECT_TRUE(fs::is_empty(folder.path() / "tmp"));
  expect(R"(gcnkit exec -- sh -c 'sleep 20 & trap "kill $!; exit 9" TERM; kill -TERM $PPID; wait')", 9, "");
}

TEST_F(Exec, BadCodeObjectsGetAMessageAndTheProgramsOwnStatus) {
  const std::string launch = "gcnkit exec --arch gfx900 -- launch ";
  expect(launch + "absent.hsaco mark 64", 3, "", HasSubstr("absent.hsaco: No such file"));
  expect("head -c 900 k.hsaco >cut; " + launch + "cut mark 64", 3, "", HasSubstr("truncated"));
  expect(launch + "k.hsaco marc 64", 3, "", HasSubstr("has no kernel 'marc'; it has mark, "));
}

TEST_F(Exec, AKernelErrorIsStatus1ThoughTheProgramIgnoresIt) {
  const std::string launch = "gcnkit exec --arch gfx900 -- launch k.hsaco ";
  expect(launch + "mark 10", 1, HasSubstr("hipErrorIllegalAddress"),
         AllOf(HasSubstr(errorAt("flat_store_dword")), HasSubstr("lane 10"), ContainsRegex("0x[0-9a-f]*028"),
               ContainsRegex("40.byte")));
  expect(launch + "unmodelled 1", 1, HasSubstr("hipErrorLaunchFailure"),
         ContainsRegex(errorAt("image_get_resinfo") + "[^\n]*image_get_resinfo"));
  expect(launch + "endless 1", 1, HasSubstr("hipErrorLaunchTimeOut"), HasSubstr(errorAt("s_branch")));
}

TEST_F(Exec, AKernelErrorInAChildProcessIsStatus1) {
  expect("gcnkit exec --arch gfx900 -- sh -c 'launch k.hsaco mark 1; exit 5'", 1, Not(IsEmpty()),
         Not(IsEmpty()));
}

TEST_F(Exec, TheInstructionBudgetCanBeSet) {
  // `spin` counts down from 100,000, so its state never repeats.
  expect("gcnkit exec --arch gfx900 --max-instructions 1000 -- launch k.hsaco spin 1", 1,
         HasSubstr("hipErrorLaunchTimeOut"), HasSubstr("--max-instructions"));
  expect("gcnkit exec --arch gfx900 --max-instructions 1000000 -- launch k.hsaco spin 1", 0,
         HasSubstr("hipSuccess"));
}

TEST_F(Exec, JsonIsOneObjectALine) {
  expect("gcnkit exec --arch gfx900 --json -- launch k.hsaco mark 1", 1, Not(IsEmpty()),
         testing::MatchesRegex("(\\{[^\n]*\"error\"[^\n]*\\}\n)+"));
}

TEST_F(Command, DeviceChoosesBetweenTheCardAndTheEmulator) {
  const auto on = [](const std::string& card, const std::string& options) {
    return "ROCM_PATH=\"$BUILD/tests/cli/rocm\" " + (card.empty() ? "" : "MOCK_CARD=" + card) +
           " gcnkit exec " + options + " -- printenv LD_LIBRARY_PATH";
  };
  const auto card = AllOf(HasSubstr("rocm/lib"), Not(HasSubstr("lib/gcnkit")));
  const auto emulator = HasSubstr("lib/gcnkit");
  expect(on("", "--device gpu"), 2, "", AllOf(HasSubstr("no usable AMD card"), HasSubstr("fix: ")));
  expect(on("", "--device auto"), 0, emulator);
  expect(on("gfx90a:xnack-", ""), 0, emulator);
  expect(on("gfx90a:xnack-", "--device auto"), 0, card);
  expect(on("gfx90a:xnack-", "--device auto --arch gfx90a"), 0, card);
  expect(on("gfx90a:xnack-", "--device auto --arch gfx90a:xnack+"), 0, emulator);
  expect(on("gfx90a:xnack-", "--device auto --arch all"), 0, emulator);
  expect(on("gfx90a:xnack-", "--device gpu --arch all"), 0, card);
  expect(on("gfx90a:xnack-", "--device gpu --arch gfx900"), 2, "", HasSubstr("the card is gfx90a:xnack-"));
  expect(on("gfx1103", "--device auto"), 0, emulator);
  expect("gcnkit exec -- env " + on("gfx90a", "--device gpu"), 0, card);
}

TEST_F(Command, DoctorSaysWhatItFindsAndHowToMendTheRest) {
  expect(R"(ROCM_PATH="$BUILD/tests/cli/rocm" MOCK_CARD=gfx90a gcnkit doctor)", 0,
         AllOf(HasSubstr("clang version"), HasSubstr("gfx803 gfx900"), HasSubstr("mock card (gfx90a)")));
  expect("GCNKIT_CLANG=./absent gcnkit doctor", 2, ContainsRegex("problem: .*absent.*fix: install clang"));
}

TEST_F(Command, TheExamplesInTheManualRun) {
  folder.write("commands.md", textOf(GCNKIT_SOURCE_DIR "/docs/commands.md"));
  const std::string examples = run("sed -n '/^```sh$/,/^```$/{/^```/!p}' commands.md").out;
  expect("ln -s \"$BUILD/tests/cli/launch\" .\n" + examples, 0, HasSubstr("hipSuccess, 42"));
}

}  // namespace
}  // namespace gcnkit
