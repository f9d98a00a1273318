#include "cli/command.h"

namespace gcnkit {
namespace {

class Trace : public Command {
 protected:
  Trace() { run("cp \"$SOURCE/asm/saxpy/saxpy.s\" ."); }

  std::string traceOf(const std::string& options) const {
    return run("gcnkit run saxpy.s --grid 2 --block 128 n=200 a=2 x=range:200 y=fill:200:0.5 " + options).err;
  }
};

TEST_F(Trace, TheExamplesInTheManualRun) { expectExamples("trace.md"); }

TEST_F(Trace, NarrowsToAGroupAWaveLanesAndLines) {
  // These lanes hold elements 199 and 200, and the last of those is past n.
  const std::string trace = traceOf("--trace-group 1 --trace-wave 1 --trace-lanes 7-8 --trace-lines 21-22");
  EXPECT_THAT(trace, testing::StartsWith("wave 1 of workgroup (1, 0, 0) of saxpy\n  saxpy.s:21: v_fma_f32 "));
  EXPECT_THAT(trace, AllOf(HasSubstr("(lanes 7-8) = 398.5 0.0\n"),
                           HasSubstr("offset in argument y (lane 7) = 0x31c\n"),
                           HasSubstr("data (lane 7) = 0x43c74000\n"), Not(HasSubstr("wave 0")),
                           Not(HasSubstr("saxpy.s:17"))));
  EXPECT_THAT(traceOf("--trace-lines memory.inc:1-999"),
              AllOf(HasSubstr("buffer_load"), Not(HasSubstr("v_fma"))));
  EXPECT_EQ(traceOf("--trace-kernel other"), "");
  EXPECT_THAT(traceOf("--trace-wave 9"), HasSubstr("no instruction of this launch matches"));
}

TEST_F(Trace, ShowsWhatTheProfileCountsWhateverTheEngine) {
  const std::string launch = " saxpy.s --arch gfx1100 --grid 3 n=150 a=2 x=range:150 y=zeros:150";
  const std::string traced =
      run("gcnkit run --json --trace --engine native" + launch + " 2>&1 | grep -c '^{\"instruction\"'").out;
  expect("gcnkit profile" + launch, 0,
         HasSubstr(" " + traced.substr(0, traced.size() - 1) + " instructions: "));
}

TEST_F(Trace, EndsWithTheInstructionThatFaults) {
  EXPECT_THAT(run("gcnkit run saxpy.s --trace n=64 a=2 x=zeros:8 y=zeros:64").err,
              ContainsRegex("buffer_load_dword [^\n]*\n[^\n]*error: lane 8 "));
}

TEST_F(Trace, FollowsAProgramUnderExec) {
  expect(
      "gcnkit build kernel.s --arch gfx942 -o kernel.hsaco; gcnkit exec --trace -- launch kernel.hsaco mark "
      "64",
      0, testing::_,
      AllOf(HasSubstr("wave 0 of workgroup (0, 0, 0) of mark\n  kernel.s:"), HasSubstr("s_endpgm")));
}

TEST_F(Trace, RefusesBadFilters) {
  for (const char* options : {"--trace-lanes 64", "--trace-lanes 3-1", "--trace-lines k.s:",
                              "--trace-lines 1,,2", "--trace-group 1,2,3,4", "--trace-wave x"}) {
    expect(std::string("gcnkit exec ") + options + " -- true", 2, "", HasSubstr(" takes "));
  }
}

TEST_F(Trace, NamesTheLastOfSeveralStores) {
  folder.write("twice.s", R"(.include "gcnkit.inc"
.kernel twice
  .arg out, uint*
  .vgpr at
.body
  v_lshlrev_b32 v[at], 2, v[local_id_x]
  global_store dword, local_id_x, at, out
  keep_lanes eq_u32, 70, v[local_id_x]
  global_store byte, at, at, out, offset=1
.end_kernel
)");
  expect(
      "gcnkit run twice.s --block 128 out=zeros:129 --origin 'out[69:71]' --origin 'out[128]'", 0,
      AllOf(
          ContainsRegex(
              R"(out\[69\] = 69, last stored at twice.s:7 [^,]*, by lane 5 of wave 1 of workgroup \(0, 0, 0\))"),
          ContainsRegex(R"(out\[70\] = 6214, last stored at twice.s:9 [^,]*, by lane 6 of wave 1 )"),
          HasSubstr("out[128] = 0, no kernel stored it")));
}

}  // namespace
}  // namespace gcnkit
