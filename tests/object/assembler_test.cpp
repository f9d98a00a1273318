#include <cstdlib>
#include <sstream>
#include <thread>

#include "object/call_table.h"
#include "object/support.h"

namespace gcnkit {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Segment codeSegment(const CodeObject& object) {
  return *std::ranges::find_if(object.segments(), &Segment::executable);
}

// One entry for each word of code, as lines.s writes them.
std::vector<std::string> chains(const CodeObject& object) {
  std::vector<std::string> result;
  const Segment code = codeSegment(object);
  for (std::uint64_t offset = 0; offset < code.size; offset += 4) {
    std::string& chain = result.emplace_back();
    for (const SourceLine& line : object.place(code.address + offset).lines) {
      chain +=
          fmt::format("{}{}{}", chain.empty() ? "" : "<", line.file.ends_with(".inc") ? "i" : "", line.line);
    }
  }
  return result;
}

std::vector<std::string> expectedChains() {
  std::vector<std::string> result;
  std::istringstream source(textOf(dataFile("lines.s")));
  for (std::string line; std::getline(source, line);) {
    const std::size_t mark = line.find("; => ");
    std::istringstream words(mark == std::string::npos ? "" : line.substr(mark + 5));
    for (std::string word; words >> word;) result.push_back(word);
  }
  return result;
}

// Without the ELF header, which says where the section headers are.
Bytes loadedImage(const CodeObject& object) {
  Bytes image(object.imageSize());
  object.load(image);
  return {image.begin() + 64, image.end()};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// With the folder's name taken out.
std::string buildError(std::string_view source, std::string_view included = "") {
  const ScratchFolder folder;
  folder.write("i.inc", included);
  return replaced(errorOf([&] { build(folder.write("k.s", source)); }), folder.path().string() + "/", "");
}

TEST(Assembler, RecordsTheTrueLineAndCallersOfEveryWord) {
  const auto object = build(dataFile("lines.s"));
  EXPECT_EQ(chains(*object), expectedChains());
  const SourcePlace place = object->place(object->kernels()[0].entryAddress + 24);
  EXPECT_EQ(place.lines[0].file, dataFile("lines.s"));
  EXPECT_EQ(place.symbol, "lines");
  EXPECT_EQ(place.offset, 24);
}

TEST(Assembler, LoadsTheSameBytesAsBareClang) {
  for (const std::string target : {"gfx803", "gfx1201"}) {
    const auto bare = bareClang(dataFile("lines.s"), {"-mcpu=" + target, "-I" + dataFile("").string()});
    EXPECT_EQ(loadedImage(*build(dataFile("lines.s"), {.target = TargetId::parse(target)})),
              loadedImage(*CodeObject::parse(bare, "bare")));
  }
}

TEST(Assembler, TakesACompilersOutputAndKeepsItsOwnLineTable) {
  const ScratchFolder folder;
  const auto text = bareClang(dataFile("compiled.cl"), {"-nogpulib", "-cl-std=CL2.0", "-O1", "-g", "-S"});
  const fs::path source = folder.write("k.s", asText(text));
  const auto object = build(source);
  const auto bare = CodeObject::parse(bareClang(source, {}), "bare");
  const std::uint64_t entry = object->findKernel("sum")->entryAddress;
  EXPECT_EQ(asText(object->codeAt(entry)), asText(bare->codeAt(entry)));
  EXPECT_THAT(linesOf(*object, "sum"), hasTheLinesOfCompiledCl());
}

TEST(Assembler, FollowsAlternateMacroSyntax) {
  const auto object =
      buildText(".altmacro\n.macro in\ns_nop 0\n.endm\n.macro call what\nwhat\n.endm\ncall in\ns_nop 0");
  EXPECT_THAT(chains(*object), ElementsAre("3<6<8", "9"));
}

TEST(Assembler, AParameterMayShareTheScratchFoldersName) {
  const ScratchFolder folder;
  folder.write("i.inc", "s_nop 0");
  const std::string source = ".altmacro\n.macro m tmp\nx: /* .include */ .include \"i.inc\"\n.endm\nm 1";
  EXPECT_THAT(chains(*build(folder.write("k.s", source))), ElementsAre("i1<3<5"));
}

TEST(Assembler, CallRecordsNeverShadowCode) {
  const auto object = buildText(".macro m\n.endm\n.rept 3000\nm\ns_nop 0\n.endr");
  EXPECT_EQ(chains(*object), std::vector<std::string>(3000, "5"));
}

TEST(Assembler, ReadsFilesAsUsersSaveThem) {
  const auto untidy = [](const fs::path& file) {
    std::string text = replaced(textOf(file), "; a comment", "; größe \xe9 寄存器");
    text.pop_back();
    return "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n");
  };
  const ScratchFolder scratch;
  const fs::path folder = "a 'b' \"c\" $(d) \\e; é";
  fs::create_directory(scratch.path() / folder);
  scratch.write(folder / "lines.inc", untidy(dataFile("lines.inc")));
  scratch.write(folder / "-k.S", untidy(dataFile("lines.s")));
  const auto clean = build(dataFile("lines.s"));

  const fs::path before = fs::current_path();
  for (const auto& [from, source] : {std::pair{before, scratch.path() / folder / "-k.S"},
                                     std::pair{scratch.path() / folder, fs::path("-k.S")}}) {
    fs::current_path(from);
    const auto object = build(source);
    EXPECT_EQ(chains(*object), expectedChains());
    EXPECT_EQ(object->place(object->kernels()[0].entryAddress).lines[0].file, source);
    EXPECT_EQ(loadedImage(*object), loadedImage(*clean));
  }
  fs::current_path(before);
}

TEST(Assembler, PreprocessesADotSThatUsesThePreprocessor) {
  const ScratchFolder folder;
  folder.write("é.inc", "#define WAIT s_nop 0\nWAIT\n");
  const fs::path source = folder.write("ü.S", "#include \"é.inc\"\n#if 0\nnonsense\n#endif\nWAIT\n");
  const auto object = build(source);
  EXPECT_THAT(chains(*object), ElementsAre("i2", "5"));
  EXPECT_EQ(object->place(codeSegment(*object).address + 4).lines[0].file, source);
}

TEST(Assembler, PassesOnItsOptions) {
  const ScratchFolder folder;
  folder.write("far.inc", ".if N != -3 || gcnkit_wave64 != 1\n.err\n.endif\nv_cmp_eq_u32 vcc, v0, v1\n");
  const auto object = buildText(".include \"far.inc\"", {.target = TargetId::parse("gfx1100"),
                                                         .wave64 = true,
                                                         .includePaths = {folder.path()},
                                                         .definitions = {"N=-3"},
                                                         .codeObjectVersion = 4});
  EXPECT_EQ(object->version(), 4);
  EXPECT_EQ(errorOf([] { buildText("", {.definitions = {"N=1,-W"}}); }),
            "the definition 'N=1,-W' is not of the form NAME=INTEGER");
}

TEST(Assembler, TakesRegisterHalves) {
  if (__clang_major__ < 21) GTEST_SKIP() << "this needs clang 21";
  for (const char* target : {"gfx1100", "gfx1201"}) {
    const auto object = buildText("v_add_f16 v0.l, v1.l, v[2].h", {.target = TargetId::parse(target)});
    // VOP2 opcode 50. The top bit of a register number selects the high half.
    EXPECT_EQ(asText(object->codeAt(codeSegment(*object).address)), "\x01\x05\x01\x64");
  }
}

TEST(Assembler, ErrorsNameTheTrueLineOnce) {
  EXPECT_EQ(buildError(".include \"i.inc\"\n.rept 50\n  bad 7\n.endr\n",
                       "\n.macro bad n\n  nonsense \\n ; why\n.endm\n"),
            "i.inc:3:3: error: invalid instruction\n"
            "  nonsense 7 ; why\n"
            "  ^\n"
            "k.s:3:3: note: while in macro instantiation\n"
            "  bad 7\n"
            "  ^\n"
            "k.s:2:1: note: while in macro instantiation\n"
            ".rept 50\n"
            "^");
}

TEST(Assembler, ExplainsWhatCannotBeBuilt) {
  const std::string metadata = "\n.amdgpu_metadata\na: 1\nb: ]\n.end_amdgpu_metadata\n";
  const struct {
    std::string source, included, start, cause;
  } cases[] = {
      {"\n\n.include \"i.inc\"", "\nnonsense",
       "Included from k.s:3:\ni.inc:2:1: error:", "invalid instruction"},
      {"\n.include \"absent.inc\"", "", "k.s:2:10: error:", "absent.inc"},
      {"\n.include \"i.inc\"", std::string(1, '\0'), "k.s:2: error:", "not assembly text"},
      {".macro m\ns_branch nowhere\n.endm\nm", "", "k.s:2:", "undefined label 'nowhere'"},
      {"\n.rept unknown\n.endr", "", "k.s:2:7: error:", ".rept"},
      {"\n.macro open\ns_nop 0", "", "k.s:2:1: error:", "no matching '.endmacro'"},
      {"\n.if 1", "", "k.s:2:1: error:", "unmatched .ifs"},
      {"\n/* open\n\n", "", "k.s:2:1: error:", "unterminated comment"},
      {"k:\n.amdhsa_kernel k\ns_nop 0\n.end_amdhsa_kernel", "", "k.s:3:", "unknown .amdhsa_kernel directive"},
      {metadata, "", "k.s:4:", "Each kernel needs .name"},
      {".data\n.quad missing", "", "ld.lld: error: undefined symbol: missing", "k.s:("},
      {"\n.hsa_code_object_version 2,1\n.amd_kernel_code_t", "",
       "k.s:2:1: error:", "with an .amdhsa_kernel block"},
      {"\n.rept 1 << 40\ns_nop 0\n.endr", "", "k.s:2: error:", "repeat more than 4194304 times"},
      {".include \"i.inc\"", "\n.include \"i.inc\"\n.include \"i.inc\"", "Included from",
       "i.inc:2: error: .include nests"},
      {".rept 2000\n.rept 2000\n.rept 2000\n.error \"reached\"\n.endr\n.endr\n.endr", "",
       "k.s:3: error:", "repeat more than"},
      {".macro a n\n.if \\n\nb \\n-1\n.endif\n.endm\n.macro b n\n.rept 9\na \\n\n.endr\n.endm\na 6", "",
       "k.s:8: error:", "call themselves more than"},
      {"\nv_permlane16_b32 v0, v1, s0, s1", "",
       "k.s:2:1: error:", "v_permlane16_b32 is on gfx1030, gfx1100, gfx1201\n"},
      {".amdgpu_metadata\namdhsa.kernels:\n- .name: k\n.symbol: k.kd\n.end_amdgpu_metadata", "",
       "k.s:4: error:", "lost its indentation"},
      {".amdgpu_metadata\namdhsa.kernels:\n  - .name: k\n\t.symbol: k.kd\n.end_amdgpu_metadata", "", "",
       "k.s:4: error: this line of metadata is indented with a tab"},

      {".skip 1 << 29", "", "k.s: error:", "limit of 256 MiB of output"},
      {".macro m\nm\nm\n.endm\nm", "", "k.s:2:", "macros cannot be nested"},
  };
  for (const auto& [source, included, start, cause] : cases) {
    const std::string error = buildError(source, included);
    EXPECT_THAT(error, StartsWith(start));
    EXPECT_THAT(error, HasSubstr(cause));
    EXPECT_THAT(error, Not(testing::ContainsRegex("gcnkit|<instantiation>|;@")));
    EXPECT_LT(error.size(), 4000);
  }
  EXPECT_EQ(errorOf([] { build("absent.s"); }), "absent.s: No such file or directory");
}

TEST(Assembler, ExplainsMistakesWithTheMacrosAtTheUsersLine) {
  const std::string start = ".include \"gcnkit.inc\"\n.kernel k\n.vgpr x\n.body\n";
  EXPECT_THAT(buildError(".kernel k\n.body"),
              AllOf(StartsWith("k.s:1:1: error: .kernel is a macro"), Not(HasSubstr("k.s:2"))));
  EXPECT_THAT(buildError(start), StartsWith("k.s:2: error: the kernel 'k' has no .end_kernel\n"));
  EXPECT_THAT(buildError(start + "v_mov_b32 v[y], 0\n.end_kernel"),
              AllOf(StartsWith("k.s:5:"), HasSubstr("is 'y' spelt right")));
  EXPECT_THAT(buildError(start + "add_u32 v[x], 1, v[y]\n.end_kernel"),
              AllOf(StartsWith("k.s:5:1: error: "), HasSubstr("is 'y' spelt right"),
                    testing::ContainsRegex("\\.inc:[0-9:]+ note: it is met here")));
}

TEST(Assembler, OneMistakeInACallOfTheLibraryIsOneError) {
  for (const char* rest :
       {".vgpr x\n.sgprs 4, b\n.body\nbuffer_load dword, y, x, b\n.end_kernel", ".end_kernel"}) {
    const std::string error = buildError(std::string(".include \"gcnkit.inc\"\n.kernel k\n") + rest);
    EXPECT_THAT(error, AllOf(StartsWith("k.s:"), Not(testing::ContainsRegex("error:.*error:"))));
  }
}

TEST(Assembler, RefusesAChainOfMacrosOnlyIfItIsSureToRunAway) {
  const auto chain = [](const char* before, const char* after) {
    std::string source = ".macro m0\n.endm\n";
    for (unsigned level = 1; level <= 12; ++level)
      source += fmt::format(".macro m{0}\n{2}\nm{1}\nm{1}\nm{1}\nm{1}\n{3}\n.endm\n", level, level - 1,
                            before, after);
    return source;
  };
  EXPECT_THAT(buildError(chain("", "") + "m12"), HasSubstr("leads to more than 2097152 calls"));
  EXPECT_EQ(buildError(chain("", "") + "m3"), "no error");
  EXPECT_EQ(buildError(chain(".if 0", ".endif") + "m12"), "no error");
  EXPECT_EQ(buildError(chain(".exitm", "") + "m12"), "no error");
}

TEST(Assembler, AlignsCodeAfterOddBytes) {
  const auto object = buildText(".byte 1, 0, 2\n.p2align 3\n.byte 3");
  EXPECT_EQ(asText(object->codeAt(codeSegment(*object).address)), std::string("\1\0\2\0\0\0\x80\xbf\3", 9));
}

TEST(Assembler, MultipliesOnlyTheRepeatsThatAreSure) {
  EXPECT_EQ(buildError(".set n, 0\n.rept 3000\n.if n == 0\n.rept 3000\n.endr\n.endif\n.set n, 1\n.endr\n"
                       ".rept 3000\n.endr\n.rept 3000\n.endr\n.error \"reached\"")
                .substr(0, 24),
            "k.s:13:1: error: reached");
}

TEST(Assembler, ReturnsWarningsAndNothingElse) {
  const ScratchFolder folder;
  const AssemblyOptions options{.target = TargetId::parse("gfx90a:xnack-")};
  EXPECT_EQ(assemble(folder.write("k.s", "s_nop 0"), options).warnings, "");
  const fs::path source = folder.write("k.s", ".macro m\n.warning \"mind\"\n.endm\nm");
  EXPECT_THAT(assemble(source, options).warnings, StartsWith(source.string() + ":2:1: warning: mind\n"));
}

TEST(Assembler, SaysWhenThereIsNoClang) {
  EXPECT_EXIT(
      {
        setenv("GCNKIT_CLANG", "/absent/clang", 1);
        std::fputs(errorOf([] { buildText(""); }).c_str(), stderr);
        std::_Exit(0);
      },
      testing::ExitedWithCode(0), "cannot run /absent/clang");
}

TEST(Assembler, GivesEveryThreadTheSameBytesAndLeavesNoFiles) {
  const ScratchFolder temporary;
  setenv("TMPDIR", temporary.path().c_str(), 1);
  std::vector<Bytes> results(3);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Bytes& result : results) {
      threads.emplace_back(
          [&] { result = assemble(dataFile("lines.s"), {.target = TargetId::parse("gfx900")}).codeObject; });
    }
    EXPECT_THAT(buildError("nonsense"), HasSubstr("invalid instruction"));
  }
  setenv("TMPDIR", temporary.path().parent_path().c_str(), 1);
  EXPECT_THAT(results, testing::Each(results[0]));
  EXPECT_TRUE(fs::is_empty(temporary.path()));
}

// The bytes are those that docs/line-tables.md describes, so that stored code objects stay readable.
TEST(CallTable, ReadsVersion1AndSkipsUnknownRecords) {
  using namespace std::string_literals;
  const std::string records =
      "\1\0\x08\0\0\0\0\0\x09\0\0\0"
      "\x63\0\3\0abc"
      "\1\0\x08\0\2\0\0\0\5\0\0\0"
      "\2\0\0\0"s;
  const auto callers = [&](const std::string& version, unsigned discriminator) {
    std::string text;
    for (const auto& site : CallTable(version + records).callersOf(discriminator)) {
      text += fmt::format("{}:{} ", site.file, site.line);
    }
    return text;
  };
  EXPECT_EQ(callers("\1\0\0\0"s, 0), "");
  EXPECT_EQ(callers("\1\0\0\0"s, 2), "2:5 0:9 ");
  EXPECT_EQ(callers("\1\0\0\0"s, 3), "0:9 ");
  EXPECT_EQ(callers("\1\0\0\0"s, 4), "");
  EXPECT_EQ(callers("\2\0\0\0"s, 2), "");
}

}  // namespace
}  // namespace gcnkit
