#include "cli/command.h"

namespace gcnkit {
namespace {

using testing::EndsWith;

// saxpy.s, and saxpy.hsaco for gfx942, compute y[i] = a * x[i] + y[i] below n.
class RunCommand : public Command {
 protected:
  RunCommand() {
    expect("cp \"$SOURCE/asm/saxpy/saxpy.s\" .; gcnkit build saxpy.s --arch gfx942 -o saxpy.hsaco", 0, "");
  }

  // The values of a buffer as it was given, with no work done on it.
  std::string valuesOf(const std::string& kernel, const std::string& arguments) const {
    const std::string json = run("gcnkit run --json " + kernel + " " + arguments).out;
    const std::size_t start = json.find("\"values\":[") + 10;
    return json.empty() ? read("err") : json.substr(start, json.find(']', start) - start);
  }

  void writeKernel(const std::string& name, const std::string& declarations, const std::string& body) const {
    folder.write(name + ".s", ".include \"gcnkit.inc\"\n.kernel " + name + "\n" + declarations + "\n.body\n" +
                                  body + "\n.end_kernel\n");
  }
};

const std::string kSaxpy = "gcnkit run saxpy.hsaco ";

TEST_F(RunCommand, TheExamplesInTheManualRun) {
  expectExamples("run.md");
  expectExamples("../README.md");
}

TEST_F(Command, RunRepeatsTheRecordedLaunches) {
  const std::string script = R"sh(
    number() { tr -d '[],' <launch.json | sed "s/.*\"$1\": \([0-9 ]*[0-9]\).*/\1/; s/ /,/"; }
    for arch in gfx803 gfx942 gfx1201; do
      for name in regionaddv kmeans; do gcnkit build "$SOURCE/asm/$name/$name.s" --arch $arch -o $name.hsaco; done
      for launch in "$SOURCE"/tests/golden/regionaddv-*; do (
        cd "$launch"; n=$(number N)
        gcnkit run "$FOLDER/regionaddv.hsaco" --grid $(number grid) --block $(number block) n=$n \
          dstx=in_dst.npy dsty=dstx+$n dstz=dsty+$n lutx=in_lut.npy+128 luty=lutx+256 lutz=luty+256 \
          regions=in_regions.npy --expect dstx=out_dst.npy --bitwise
      ) done
      for launch in "$SOURCE"/tests/golden/kmeans-*; do (
        cd "$launch"; grid=$(number grid) block=$(number block) rounded=$(number numIntermediates2)
        gcnkit run "$FOLDER/kmeans.hsaco" --kernel find_nearest_cluster --grid $grid --block $block \
          --dynamic-lds $block coords=$(number numCoords) count=$(number numObjs) k=$(number numClusters) \
          objects=in_objects.npy clusters=in_clusters.npy membership=in_membership.npy intermediates=zeros:$grid \
          --expect membership=out_membership.npy --expect intermediates=out_intermediates.npy
        gcnkit run "$FOLDER/kmeans.hsaco" --kernel compute_delta --block $rounded --dynamic-lds $((4 * rounded)) \
          intermediates=out_intermediates.npy count=$grid rounded=$rounded --expect 'intermediates[0]=out_delta.npy'
      ) done
    done >log
    grep -c matches log)sh";
  expect(script, 0, "36\n");
}

TEST_F(RunCommand, RecipesMakeWhatTheySay) {
  writeKernel("idle", ".arg p, void*", "");
  expect("gcnkit build idle.s --arch gfx900 -o idle", 0, "");
  const std::pair<const char*, const char*> cases[] = {
      {"u8:zeros:2x2", "0,0,0,0"},
      {"half:fill:2:0x3c00", "1,1"},
      {"uchar:range:3:254", "254,255,0"},
      {"int:range:3:1:-2", "1,-1,-3"},
      {"double:range:3:1:0.25", "1,1.25,1.5"},
      {"i8:random:3:-128:-128", "-128,-128,-128"},
      {"long:-9223372036854775808,010,0b11", "-9223372036854775808,10,3"},
      {"float:1e+2,-inf,0x1.8p1,0x80000000", "100,\"-inf\",3,-0"}};
  for (const auto& [recipe, values] : cases)
    EXPECT_EQ(valuesOf("idle --print p", std::string("p=") + recipe), values);
  EXPECT_THAT(valuesOf("idle --print p", "p=i16:random:99:-1:1"),
              AllOf(testing::MatchesRegex("((-1|0|1),?)+"), HasSubstr("-1"), HasSubstr(",1")));
}

TEST_F(RunCommand, RandomBuffersFollowTheSeedAndTheirName) {
  const auto random = [&](const std::string& options) {
    return valuesOf("saxpy.hsaco n=0 a=0 x=random:4 y=random:4", options);
  };
  EXPECT_EQ(random("--print x"), random("--print x --seed 1"));
  EXPECT_NE(random("--print x"), random("--print x --seed 2"));
  EXPECT_NE(random("--print x"), random("--print y"));
}

TEST_F(RunCommand, TolerancesDecideTheStatus) {
  expect(kSaxpy + "n=0 a=0 x=null y=1,nan --save y=wanted.npy", 0, HasSubstr("saved y"));
  const std::string twoUlpsOff = kSaxpy + "n=0 a=0 x=null y=0x3f800002,0x7fc00001 --expect y=wanted.npy ";
  for (const char* wide : {"--ulps 2", "--rtol 3e-7", "--atol 3e-7"})
    expect(twoUlpsOff + wide, 0, HasSubstr("y matches"));
  for (const char* narrow : {"", "--ulps 1", "--rtol 2e-7"})
    expect(twoUlpsOff + narrow, 1, HasSubstr("in 1 of 2"));
  expect(twoUlpsOff + "--bitwise", 1, HasSubstr("y[1] = nan (0x7fc00001), expected nan (0x7fc00000)"));
}

TEST_F(RunCommand, SaysWhereTargetsFirstDisagree) {
  writeKernel("size", ".arg out, uint*\n.vgpr data\n.vgprs 2, address",
              "v_mov_b32 v[data], wave_size\nv_mov_b32 v[address], s[out]\n"
              "v_mov_b32 v[address+1], s[out+1]\nflat_store_dword v[address:address+1], v[data]");
  expect("gcnkit run size.s --arch gfx900,gfx1100,gfx942 out=zeros:2x3", 1,
         AllOf(HasSubstr("gfx900, gfx942 on the emulator"), HasSubstr("out[0, 0] = 32, and there 64"),
               EndsWith("the 3 targets do not agree\n")));
  expect("gcnkit run size.s --arch gfx900,gfx1100 --wave64 out=zeros:1", 0,
         EndsWith("the 2 targets agree\n"));
}

TEST_F(RunCommand, GoesOnPastTargetsThatCannotRunIt) {
  writeKernel("old", ".vgpr x", "v_mov_b32_sdwa v[x], v[local_id_x]");
  expect("gcnkit run old.s --arch gfx1100,gfx900", 2,
         AllOf(HasSubstr("does not build"), HasSubstr("no buffer changed")), HasSubstr("old.s:5"));
  expect("echo '; needs: sdwa' >>old.s; gcnkit run old.s --arch gfx1100,gfx900", 0,
         HasSubstr("skipped: needs sdwa"));
  expect("gcnkit run old.s --arch gfx1100", 2, "", HasSubstr("needs sdwa"));
}

TEST_F(RunCommand, ShowsPrintsAndFailedAssertions) {
  writeKernel("talk", ".arg limit, uint",
              "printf \"lane %u\\n\", v[local_id_x]\nassert lt_u32, v[local_id_x], s[limit]");
  expect("gcnkit run talk.s --block 2 limit=2", 0, HasSubstr("  lane 1\n"));
  expect("gcnkit run talk.s --block 2 limit=1", 1, HasSubstr("an assertion failed in 1 lane"));
}

TEST_F(RunCommand, AFaultIsStatus1AndLeavesAnOldOutputWhole) {
  folder.write("y.npy", "old");
  expect(kSaxpy + "n=9 a=2 x=range:8 y=zeros:9 --save y=y.npy", 1, HasSubstr("hipErrorIllegalAddress"),
         HasSubstr("saxpy.s:18"));
  EXPECT_EQ(read("y.npy"), "old");
}

TEST_F(RunCommand, NeedsNoClangForACodeObjectOrABundle) {
  expect("GCNKIT_CLANG=absent " + kSaxpy + "n=2 a=2 x=1,2 y=x", 0, HasSubstr("x[0]  3  6"));
  expect("gcnkit build saxpy.s --arch gfx1100 -o other.hsaco", 0, "");
  folder.write("both", bundleOf({{"gfx942", read("saxpy.hsaco")}, {"gfx1100", read("other.hsaco")}}));
  expect("GCNKIT_CLANG=absent gcnkit run both n=2 a=2 x=1,2 y=x", 0, HasSubstr("gfx942, gfx1100 on"));
  expect("gcnkit run both --arch gfx1100 n=2 a=2 x=1,2 y=x", 0, HasSubstr("\ngfx1100 on"));
  expect("gcnkit run both --arch gfx900", 2, "", HasSubstr("both has no kernel for gfx900"));
}

TEST_F(RunCommand, RunsGenericCodeOnEachMemberOfItsFamily) {
  // In version 6, with gfx9-generic's machine number and version 1 of its family.
  expect("gcnkit build saxpy.s --arch gfx900 -o lone", 0, "");
  std::string generic = read("lone");
  generic[8] = 4;
  generic[48] = 0x51;
  generic[51] = 1;
  folder.write("lone", generic);
  folder.write("bundle", bundleOf({{"gfx9-generic", generic}}));
  for (const std::string file : {"lone", "bundle"})
    expect("gcnkit run " + file + " --arch all n=2 a=2 x=1,2 y=x", 0,
           HasSubstr("\ngfx900, gfx906 on the emulator\n  x[0]  3  6"));
}

TEST_F(RunCommand, SaysWhenSomeChecksAreOff) {
  expect(kSaxpy + "--checks bounds n=2 a=2 x=1,2 y=x", 0,
         HasSubstr("gfx942 on the emulator (static and bounds checks only)\n"));
}

// The emulator's library stands in for ROCm's, so this tests the command's side only.
TEST_F(RunCommand, OnACardGuardZonesCatchAStrayStore) {
  const std::string onCard = "ROCM_PATH=rocm GCNKIT_ARCH=gfx906 gcnkit run --device gpu ";
  expect("mkdir rocm; ln -s \"$BUILD/lib/gcnkit\" rocm/lib; " + onCard + "saxpy.s n=2 a=2 x=1,2 y=3,4", 0,
         HasSubstr("gfx906 on gcnkit emulator (gfx906)\n  y[0]  5  8"));
  expect(onCard + "saxpy.s n=3 a=1e30 x=1,2,3 y=3,4", 1, HasSubstr("wrote past the end of y, at byte 8"));
  expect(onCard + "saxpy.hsaco", 2, "", HasSubstr("the card is gfx906"));
}

TEST_F(RunCommand, RefusesBadUsageBeforeItRuns) {
  expect(kSaxpy + "n=0 a=0 x=range:2x2 y=range:5 --save x=x.npy --save y=y.npy; head -c 130 x.npy >cut.npy",
         0, HasSubstr("saved"));
  const std::string good = "n=1 a=1 x=x.npy y=zeros:4x1 ";
  const std::pair<std::string, const char*> cases[] = {
      {"n=1", "saxpy(uint n, float a, float* x, float* y) is given no a, x, y"},
      {good + "z=1", "has no argument 'z'"},
      {good + "n=2", "n is given twice"},
      {good + "stray", "NAME=VALUE, not 'stray'"},
      {"n=-1 a=1 x=null y=null", "n=-1: '-1' is not a number that fits in the type uint"},
      {"n=4294967296 a=1 x=null y=null", "fits in the type uint"},
      {"n=1 a=1e39 x=null y=null", "fits in the type float"},
      {"n=1 a=1,5 x=null y=null", "takes 4 bytes, and this is 8"},
      {"n=1 a=1 x=100 y=null", "a pointer takes FILE.npy"},
      {"n=1 a=1 x=y y=x", "does not lead to a buffer"},
      {"n=1 a=1 x=x.npy+5 y=null", "element 5 of 4"},
      {"n=1 a=1 x=cut.npy y=null", "cut.npy: the shape needs 16 bytes"},
      {"n=1 a=1 x=absent.npy y=null", "absent.npy: No such file"},
      {"n=1 a=1 x=double:zeros:4 y=null", "takes float*, and these are of type double"},
      {"n=1 a=1 x=ones:4 y=null", "'ones' is neither"},
      {"n=1 a=1 x=random:4:1 y=null", "random:SHAPE[:LOW:HIGH]"},
      {"n=1 a=1 x=zeros:0x100 y=null", "in decimal"},
      {"n=1 a=1 x=zeros:4294967296x4294967296 y=null", "room for"},
      {good + "--grid 0", "X of --grid"},
      {good + "--grid 2147483647", "the limit is 2^32 - 1"},
      {good + "--grid 65536,65536", "limit of 2^36"},
      {good + "--block 1024,2", "allows groups of up to"},
      {good + "--dynamic-lds 65537", "from 0 to 65536"},
      {good + "--kernel axpy", "has no kernel 'axpy'; it has saxpy"},
      {good + "--arch gfx900", "is for gfx942, not gfx900"},
      {good + "--print n", "no buffer 'n'"},
      {good + "--print 'y[2:5]'", "from 3 to 4"},
      {good + "--expect y=y.npy", "y.npy has 5 elements, and y has 4"},
      {good + "--expect y=x.npy", "x.npy has 2x2 elements, and y has 4x1"},
      {good + "--ulps 1 --bitwise", "choose one"},
      {good + "--save y=./x.npy", "also uses ./x.npy"},
      {good + "--save y=saxpy.s", "writes a .npy file"},
      {good + "--save y=absent/y.npy", "cannot write absent/y.npy"}};
  for (const auto& [arguments, cause] : cases) expect(kSaxpy + arguments, 2, "", HasSubstr(cause));
}

}  // namespace
}  // namespace gcnkit
