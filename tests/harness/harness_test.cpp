#include "harness/harness.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cmath>
#include <limits>

#include "harness/object_cache.h"
#include "harness/table.h"
#include "object/code_object.h"
#include "object/toolchain.h"
#include "support/files.h"
#include "support/scratch_folder.h"

namespace gcnkit {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct Outcome {
  int status;
  std::string output;
};

Outcome shell(const std::string& command) {
  const ScratchFolder folder;
  const fs::path log = folder.path() / "log";
  fs::current_path(GCNKIT_BUILD_DIR);
  const std::string line = fmt::format("{} >'{}' 2>&1", command, log.string());
  const int status =
      std::system(line.c_str());  // NOLINT(bugprone-command-processor): the commands are for a shell
  return {WEXITSTATUS(status), std::string(asText(readFile(log, 1)))};
}

Outcome emulate(const std::string& command, const char* targets = "gfx906") {
  return shell(fmt::format("bin/gcnkit exec --device emu --arch {} -- {}", targets, command));
}

Outcome runFaulty(const std::string& test, const char* options = "") {
  return emulate(fmt::format("tests/harness_faulty '--gtest_filter=faulty.{}/*' {}", test, options));
}

TEST(Program, PrintsATableOfKernelsTargetsAndDevices) {
  const auto [status, output] = emulate("bin/gcnkit-kernels saxpy", "gfx906,gfx1100");
  EXPECT_EQ(status, 0) << output;
  for (const char* row : {"gfx906 +64", "gfx1100 +32", "gfx1100 +64"}) {
    EXPECT_THAT(output, ContainsRegex(fmt::format("saxpy +{} +gcnkit emulator[^\n]* passed", row)));
  }
  EXPECT_THAT(output, AllOf(Not(HasSubstr("magic_div")), Not(HasSubstr("GB/s"))));
  EXPECT_THAT(runFaulty("MissingFeature").output,
              testing::MatchesRegex(
                  "kernel [^\n]*\nfaulty [^\n]*not on this target: needs mfma\n0 tests passed, 1 skipped\n"));
}

TEST(Program, RefusesBadUsageWithStatus2) {
  for (const auto& [words, message] : {
           std::pair{"saxby", "unknown kernel 'saxby'; the kernels are "},
           {"--sed 3", "unknown option --sed"},
           {"--seed -1", "--seed must be a whole number"},
           {"--wave", "--wave is 32 or 64"},
           {"saxpy --set size=3", "no test that ran reads the setting 'size'"},
           {"magic_div --set count=1e9", "count is a whole number from 0 to 4294967295, not '1e9'"},
           {"--gtest_filter=none", "no test matches the filter"},
       }) {
    const auto [status, output] = emulate(std::string("bin/gcnkit-kernels ") + words);
    EXPECT_EQ(status, 2) << words;
    EXPECT_THAT(output, HasSubstr(message));
  }
}

TEST(Program, ShowsAnAssemblersErrorOnceInTheCompilersForm) {
  const auto [status, output] =
      emulate("tests/harness_faulty '--gtest_filter=faulty.BrokenSource/*'", "gfx900,gfx906");
  EXPECT_EQ(status, 2);
  EXPECT_THAT(output, ContainsRegex("^[^:]*faulty.s:4:3: error: invalid instruction.*2 FAILED"));
  EXPECT_EQ(output.find("error:"), output.rfind("error:"));
}

TEST(Program, TheCommandThatRepeatsATestKeepsTheEmulatorsSettings) {
  EXPECT_THAT(
      shell("bin/gcnkit exec --checks bounds -- tests/harness_faulty '--gtest_filter=faulty.Overrun/*'")
          .output,
      ContainsRegex("repeat: bin/gcnkit exec --arch [^ ]* --checks bounds .*-- tests/"));
}

TEST(Program, ShowsMismatchesWithTheirInputsAndACommandThatRepeatsThem) {
  const auto [status, output] = runFaulty("WrongConstant", "--seed 5");
  EXPECT_EQ(status, 1);
  EXPECT_THAT(output, HasSubstr("64 of 64 values of quot are wrong"));
  EXPECT_THAT(output, ContainsRegex(R"(quot\[4\] = [0-9]+, expected [0-9]+; given numer\[4\] = [0-9]+)"));
  EXPECT_THAT(output, AllOf(Not(HasSubstr("quot[5] =")), HasSubstr("divisor = 7"), HasSubstr("FAILED")));
  EXPECT_THAT(
      output,
      ContainsRegex("numer.4. = [0-9]+\n +last stored at [^ ]*faulty.s:24 [^,]*, by lane 4 of wave 0 "));

  const auto restOfLine = [&](const std::string& start) {
    const std::size_t at = output.find(start) + start.size();
    return output.substr(at, output.find('\n', at) - at);
  };
  EXPECT_THAT(shell(restOfLine("repeat: ")).output, HasSubstr(restOfLine("quot[0] = ")));
  EXPECT_THAT(runFaulty("WrongConstant", "--seed 6").output, Not(HasSubstr(restOfLine("quot[0] = "))));
}

TEST(Program, NamesWhatATestGotWrong) {
  for (const auto& [test, message] : {
           std::pair{"NeverStored",
                     "quot[64] = 3452816845 (as if never stored), expected 0\n    no kernel stored it"},
           {"Overrun", "the kernel wrote past the end of quot, at byte 240 of its 240"},
           {"WrongElementType",
            "argument 1 of divide is `uint* numer`, and the test passes a buffer of float"},
           {"NumberForPointer", "is `uint* numer`, and the test passes a value of type ulong"},
           {"WideNumber", "is `uint divisor`, and the test passes a value of type ulong"},
           {"TooFewArguments", "uint shift) takes 5 arguments, and the test passes 1"},
           {"WrongGroupSize", "divide needs groups of 64, and the launch has groups of 32"},
           {"UnknownKernel", "has no kernel 'multiply'; it has divide"},
           {"WritePastTheEnd", "takes 2 elements from buffer[2], which has 3"},
           {"ShortReference", "has 3 elements, and its reference has 2"},
       }) {
    const auto [status, output] = runFaulty(test, "--guard-zones");
    EXPECT_EQ(status, 1) << test;
    EXPECT_THAT(output, HasSubstr(message));
  }
}

TEST(Program, LeavesAnOverrunToTheEmulatorWhichKnowsItsLine) {
  const auto [status, output] = runFaulty("Overrun");
  EXPECT_EQ(status, 1);
  EXPECT_THAT(output, HasSubstr("faulty.s:24"));
}

TEST(Program, TimesGuardsAndChecksOnWhatSeemsACard) {
  const auto onCard = [](const char* command) {
    return emulate(
               fmt::format(R"(sh -c 'LD_PRELOAD="tests/libharness_mock_card.so $LD_PRELOAD" {}')", command))
        .output;
  };
  EXPECT_THAT(onCard("bin/gcnkit-kernels saxpy"), ContainsRegex("mock card .* us .* GB/s +passed"));
  EXPECT_THAT(onCard("tests/harness_faulty --gtest_filter=faulty.Overrun/*"),
              AllOf(HasSubstr("wrote past the end of quot"), HasSubstr("repeat: tests/harness_faulty")));
  EXPECT_THAT(onCard("tests/harness_faulty --gtest_filter=faulty.MissingWait/*"),
              AllOf(HasSubstr("keeps the kernel off the card"), HasSubstr("[wait]")));
}

TEST(Program, RunsInShardsAndWritesJUnitXml) {
  const ScratchFolder folder;
  std::string reports;
  for (const int shard : {0, 1}) {
    const fs::path file = folder.path() / "report.xml";
    const std::string command =
        "env GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX={} bin/gcnkit-kernels saxpy --gtest_output=xml:{}";
    const auto [status, output] =
        emulate(fmt::format(fmt::runtime(command), shard, file.string()), "gfx900,gfx906");
    EXPECT_EQ(status, 0) << output;
    EXPECT_THAT(output, AllOf(HasSubstr(shard == 0 ? "gfx900" : "gfx906"),
                              Not(HasSubstr(shard == 0 ? "gfx906" : "gfx900"))));
    reports += asText(readFile(file, 1));
  }
  EXPECT_THAT(reports, ContainsRegex("testcase name=.MatchesFma/gfx900.*testcase name=.MatchesFma/gfx906"));
}

std::string projectFile(const char* name) {
  return std::string(asText(readFile(fs::path(GCNKIT_SOURCE_DIR) / name, 1)));
}

std::string firstBlock(const char* page, const std::string& language) {
  const std::string text = projectFile(page);
  const std::size_t start = text.find("```" + language + "\n") + language.size() + 4;
  return text.substr(start, text.find("\n```", start) - start);
}

TEST(Docs, ShowSaxpyAsItIsAndItStaysShort) {
  const std::string test = projectFile("asm/saxpy/saxpy_test.cpp");
  EXPECT_THAT(test, HasSubstr(firstBlock("docs/harness.md", "cpp")));
  EXPECT_LE(std::ranges::count(test, '\n'), 20);
  EXPECT_LE(std::ranges::count(projectFile("asm/saxpy/saxpy.s"), '\n'), 30);
}

TEST(Docs, GiveCommandsThatWork) {
  const ScratchFolder folder;
  fs::create_symlink(GCNKIT_BUILD_DIR, folder.path() / "build");
  for (const char* name : {"asm", "macros"})
    fs::create_symlink(fs::path(GCNKIT_SOURCE_DIR) / name, folder.path() / name);
  for (const char* page : {"docs/harness.md", "docs/macros.md"}) {
    const auto [status, output] =
        shell(fmt::format("cd '{}' && clang() {{ '{}' \"$@\"; }} && {}", folder.path().string(),
                          clangPath().string(), firstBlock(page, "sh")));
    EXPECT_EQ(status, 0) << output;
  }
  EXPECT_NE(CodeObject::read(folder.path() / "saxpy.hsaco")->findKernel("saxpy"), nullptr);
}

TEST(Table, ShowsTimeAndBandwidthWhereACardGaveThem) {
  const Platform card{.deviceName = "card", .target = TargetId::parse("gfx90a:xnack-")};
  const Tally tally{
      .kernel = "copy", .platform = &card, .passed = 1, .largestBytes = 8'000'000, .largestSeconds = 1e-5};
  EXPECT_THAT(renderTable({tally}), ContainsRegex("copy +gfx90a:xnack- .* 10.0 us +800.0 GB/s +passed"));
}

TEST(Cache, FollowsTheSourceItsIncludesAndTheOptions) {
  const ScratchFolder folder;
  const fs::path source = folder.write("k.s", ".include \"a.inc\"\n");
  folder.write("a.inc", ".INCLUDE \"b.inc\"\n");
  folder.write("b.inc", "s_nop 1\n");
  AssemblyOptions options{.target = TargetId::parse("gfx906")};
  const auto fetch = [&] { return cachedCodeObject(source, options, folder.path() / "cache"); };

  const fs::path first = fetch();
  folder.write(first, "kept");
  EXPECT_EQ(asText(readFile(fetch(), 1)), "kept");
  folder.write("b.inc", "s_nop 2\n");
  const fs::path second = fetch();
  EXPECT_NE(second, first);
  EXPECT_FALSE(fs::exists(first));
  options.definitions = {"X=1"};
  EXPECT_NE(fetch(), second);

  folder.write("k.s", ".macro use name\n.include \"\\name\"\n.endm\nuse b.inc\n");
  const auto before = readFile(fetch(), 1);
  folder.write("b.inc", "s_nop 3\n");
  EXPECT_NE(readFile(fetch(), 1), before);
}

template <class T>
bool accepts(Tolerance tolerance, T actual, T expected) {
  return tolerance.accepts(ValueType::of<T>(), &actual, &expected);
}

TEST(Tolerance, HandlesNansInfinitiesAndZeros) {
  using Limits = std::numeric_limits<float>;
  for (const Tolerance tolerance : {exact(), ulps(1000), relative(1e9, 1e9)}) {
    EXPECT_TRUE(accepts(tolerance, Limits::quiet_NaN(), -Limits::quiet_NaN()));
    EXPECT_FALSE(accepts(tolerance, Limits::quiet_NaN(), 1.0F));
    EXPECT_FALSE(accepts(tolerance, 1.0F, Limits::quiet_NaN()));
    EXPECT_FALSE(accepts(tolerance, Limits::max(), Limits::infinity()));
    EXPECT_FALSE(accepts(tolerance, 1, 2));
  }
  EXPECT_FALSE(accepts(bitwise(), Limits::quiet_NaN(), -Limits::quiet_NaN()));
  EXPECT_FALSE(accepts(exact(), 0.0, -0.0));
  EXPECT_TRUE(accepts(ulps(0), 0.0, -0.0));
  EXPECT_TRUE(accepts(ulps(2), Limits::denorm_min(), -Limits::denorm_min()));
  EXPECT_FALSE(accepts(ulps(1), Limits::denorm_min(), -Limits::denorm_min()));
  EXPECT_TRUE(accepts<_Float16>(ulps(1), 2050, 2048));
  EXPECT_FALSE(accepts<_Float16>(ulps(1), 2052, 2048));
  EXPECT_TRUE(accepts(relative(0.01), 100.9, 100.0));
  EXPECT_FALSE(accepts(relative(0.01), 101.1, 100.0));
  EXPECT_TRUE(accepts(relative(0.01, 0.5), 0.4, 0.0));
}

TEST(Inputs, ReachTheEdgesAndStayInRange) {
  Inputs inputs(1);
  using Ints = std::numeric_limits<int>;
  using Floats = std::numeric_limits<float>;
  EXPECT_THAT(inputs.edgeValues<int>(3000), testing::IsSupersetOf({0, 1, -1, Ints::min(), Ints::max()}));
  const std::vector<float> floats = inputs.edgeValues<float>(1000);
  EXPECT_THAT(floats,
              testing::IsSupersetOf({1.0F, Floats::denorm_min(), Floats::max(), -Floats::infinity()}));
  EXPECT_THAT(floats, Contains(testing::IsNan()));
  const std::vector<int> small = inputs.uniformValues(100, -1, 1);
  EXPECT_EQ(std::set(small.begin(), small.end()), (std::set{-1, 0, 1}));
}

static_assert(MagicU31(7).multiplier == 0x24924925 && MagicU31(7).shift == 3);
static_assert(MagicU32(3).multiplier == 0xaaaaaaab && MagicU32(3).shift == 1 && MagicU32(3).addend == 0);
static_assert(MagicI32(7).multiplier == static_cast<int>(0x92492493) && MagicI32(7).shift == 2);
static_assert(MagicU64(10).multiplier == 0xcccccccccccccccd && MagicU64(10).shift == 3);

TEST(Magic, RefusesDivisorsOutOfRange) {
  EXPECT_THROW(MagicU31(0), std::domain_error);
  EXPECT_THROW(MagicU31(0x80000001), std::domain_error);
  EXPECT_THROW(MagicU32(0), std::domain_error);
  EXPECT_THROW(MagicI32(0), std::domain_error);
  EXPECT_THROW(MagicU64(0), std::domain_error);
}

// The error grows with the numerator, so the highest multiple of the divisor and the numbers beside it
// decide.
TEST(Magic, IsExactForManyDivisors) {
  for (const std::uint64_t divisor : Inputs(1).edgeValues<std::uint64_t>(50'000)) {
    if (static_cast<std::uint32_t>(divisor) == 0) continue;
    const auto check = [](auto by, auto most) {
      const decltype(most) top = most - most % by.divisor;
      for (const auto n : {top - 1, top, most}) {
        const __uint128_t sum = __uint128_t{n} * by.multiplier + by.addend;
        ASSERT_EQ(static_cast<std::uint64_t>(sum >> (8 * sizeof n + by.shift)), n / by.divisor) << by.divisor;
      }
    };
    check(MagicU32(static_cast<std::uint32_t>(divisor)), ~std::uint32_t{0});
    check(MagicU64(divisor), ~std::uint64_t{0});
  }
}

}  // namespace
}  // namespace gcnkit
