#include <fmt/core.h>

#include <numeric>

#include "cli/command.h"

namespace gcnkit {
namespace {

// Each lane stores its number at `stride` bytes times that, in LDS and in a buffer of n dwords.
constexpr const char* kStrided = R"(.include "gcnkit.inc"
.kernel strided
  .arg n, uint
  .arg stride, uint
  .arg out, uint*
  .dynamic_lds tile
  .sgprs 4, outs
  .vgpr at
  .vgprs 4, wide
.body
  buffer_resource outs, out, s[n], 4
  v_mul_u32_u24 v[at], s[stride], v[local_id_x]
  ds_write_b32 v[at], v[local_id_x]  ; </td><img src=x> & <script>alert(1)</script>
  buffer_store dword, local_id_x, at, outs
  s_cmp_eq_u32 s[n], 0
  s_cbranch_scc0 .Lfew
  v_mov_b32 v[wide], 1
  v_mov_b32 v[wide], 2
.Lfew:
  keep_lanes lt_u32, v[local_id_x], 16
  v_mov_b32 v[wide], 3
.end_kernel
)";

class ProfileCommand : public Command {
 protected:
  ProfileCommand() { folder.write("strided.s", kStrided); }

  // The JSON of the line that holds these words.
  std::string lineWith(const std::string& words, const std::string& command) const {
    const std::string json =
        run("gcnkit profile --json --dynamic-lds 16384 " + command + " out=zeros:4096").out;
    const std::size_t start = json.find(words);
    return start == std::string::npos ? read("err")
                                      : json.substr(start, json.find("live_scalar", start) - start);
  }
};

TEST_F(ProfileCommand, TheExamplesInTheManualRun) {
  run("cp \"$SOURCE/asm/saxpy/saxpy.s\" .");
  expectExamples("profile.md");
}

// The manuals give 2 to 64 cycles for a wave of 64. Between those, 32 lanes share 32 / gcd(stride, 32) banks.
TEST_F(ProfileCommand, CountsBankConflictsAndSegmentsForEachStride) {
  expect("gcnkit build strided.s --arch gfx942 -o strided.hsaco", 0, "");
  for (const unsigned dwords : {1, 2, 3, 4, 6, 8, 16, 17, 24, 32, 33}) {
    const std::string command = fmt::format("strided.hsaco n=4096 stride={}", 4 * dwords);
    EXPECT_THAT(lineWith("ds_write", command),
                HasSubstr(fmt::format(R"("lds_cycles":{},"least_lds_cycles":2,)", 2 * std::gcd(dwords, 32))));
    const unsigned segments = std::min(64U, 63 * dwords / 16 + 1);
    EXPECT_THAT(lineWith("buffer_store", command),
                HasSubstr(fmt::format(R"("segments":{},"least_segments":4,"dropped_lanes":0,)", segments)));
  }
  EXPECT_THAT(lineWith("ds_write", "strided.s --arch gfx950 n=4096 stride=128"),
              HasSubstr(R"("lds_cycles":32,"least_lds_cycles":1,)"));
}

TEST_F(ProfileCommand, CountsLanesDropsAndLiveRegisters) {
  for (const char* arch : {"gfx906", "gfx1100", "gfx1201 --wave64"}) {
    const std::string command = fmt::format("strided.s n=50 stride=4 --arch {}", arch);
    EXPECT_THAT(lineWith("buffer_store", command),
                AllOf(HasSubstr(R"("dropped_lanes":14,)"), HasSubstr(R"("live_vector_registers":2,)")));
    EXPECT_THAT(lineWith("v[wide], 3", command), HasSubstr(R"("active_lanes":16,"lanes":64,)"));
  }
}

TEST_F(ProfileCommand, AFewLanesAreNotNone) {
  expect(
      "sed 's/x], 16/x], 1/' strided.s >one.s; gcnkit profile one.s --block 128 --dynamic-lds 512 n=0 "
      "stride=4 out=zeros:1",
      0, ContainsRegex("<1% [^\n]*v.wide., 3"));
}

TEST_F(ProfileCommand, NamesLinesNeverRunWithOrWithoutTheirSource) {
  const std::string arguments = " --dynamic-lds 256 n=64 stride=4 out=zeros:64";
  expect("gcnkit profile strided.s" + arguments, 0, HasSubstr("strided.s:17-18\n"));
  expect(
      "gcnkit build strided.s --arch gfx942 -o strided.hsaco; rm strided.s\n"
      "gcnkit profile strided.hsaco" +
          arguments,
      0, HasSubstr("strided.s:17-18\n"));
}

// A SIMD of gfx906 has 256 VGPRs for each lane, and its compute unit has 64 KiB of LDS and four SIMDs.
TEST_F(ProfileCommand, SaysWhatToFreeForMoreWaves) {
  const auto occupancyWith = [&](unsigned vgprs, const std::string& options) {
    folder.write("wide.s", fmt::format(".include \"gcnkit.inc\"\n.kernel wide\n.rept {}\n.vgpr r\\+\n.endr\n"
                                       ".body\n.end_kernel\n",
                                       vgprs - 1));
    return run("gcnkit profile wide.s --arch gfx906 --block 256 2>&1 " + options).out;
  };
  EXPECT_THAT(occupancyWith(70, ""),
              HasSubstr("3 of 10 waves a SIMD, limited by VGPRs; for 4, free 6 of the 70 VGPRs\n"));
  EXPECT_THAT(occupancyWith(64, ""),
              HasSubstr("4 of 10 waves a SIMD, limited by VGPRs; for 5, free 16 of the 64"));
  EXPECT_THAT(occupancyWith(70, "--dynamic-lds 20000"),
              HasSubstr("for 4, free 6 of the 70 VGPRs and 3616 of the 20000 bytes of LDS\n"));
  EXPECT_THAT(occupancyWith(8, ""), HasSubstr("10 of 10 waves a SIMD\n"));
}

TEST_F(ProfileCommand, KeepsTheOldPageAfterAFailure) {
  folder.write("page.html", "old");
  expect("gcnkit profile strided.s n=64 stride=4 out=zeros:8 --dynamic-lds 256 --html page.html", 1, "",
         HasSubstr("[bounds]"));
  EXPECT_EQ(read("page.html"), "old");
  expect("gcnkit profile strided.s --html strided.s", 2, "", HasSubstr("--html writes a .html file"));
}

TEST_F(ProfileCommand, ThePageShowsSourceAsText) {
  const auto isText =
      AllOf(HasSubstr("&lt;img src=x&gt; &amp; &lt;script&gt;"), Not(HasSubstr("<script")),
            Not(HasSubstr("<img")), HasSubstr("<polyline"), HasSubstr("<tr class=\"never\">"));
  expect(
      "mv strided.s '<img>.s'; gcnkit profile '<img>.s' --arch gfx906,gfx1100 --dynamic-lds 256 n=64 "
      "stride=4 "
      "out=zeros:64 --html page.html >/dev/null; cat page.html",
      0, isText);
  if (run("command -v chromium").status != 0) GTEST_SKIP() << "the rest needs Chromium";
  EXPECT_THAT(
      run("chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
          "--disable-component-update --disable-sync --user-data-dir=browser "
          "$([ $(id -u) = 0 ] && echo --no-sandbox) --dump-dom page.html")
          .out,
      isText);
}

}  // namespace
}  // namespace gcnkit
