#include "check/diagnostic.h"

#include <gtest/gtest.h>

#include <fstream>

#include "object/clang.h"

namespace gcnkit {
namespace {

TEST(Diagnostic, IsInTheCompilersFormWithEveryPlaceNamed) {
  const ScratchFolder folder;
  const std::string file = folder.write("k.s", "\xEF\xBB\xBF  v_add_f32 v2, v3, v4\r\n\r\n  scale");
  const Diagnostic diagnostic{.rule = "wait",
                              .place = SourcePlace{.lines = {{file, 1}, {file, 3}}},
                              .message = "v4 is read early",
                              .notes = {{SourcePlace{.lines = {{"a.inc", 7}, {file, 2}}}, "loaded here"},
                                        {std::nullopt, "seen 3 times"}},
                              .fix = "s_waitcnt vmcnt(0)"};
  EXPECT_EQ(render(diagnostic), file + ":1: error: v4 is read early [wait]\n" +
                                    "    1 |   v_add_f32 v2, v3, v4\n" + file +
                                    ":3: note: expanded from here\n" + "    3 |   scale\n" +
                                    "a.inc:7: note: loaded here\n" + file + ":2: note: expanded from here\n" +
                                    "  note: seen 3 times\n" + "  fix: s_waitcnt vmcnt(0)\n");
}

TEST(RuleNames, HoldEveryRuleThatTheManualTabulates) {
  unsigned rules = 0;
  for (const char* page : {"checks.md", "hazards.md"}) {
    std::ifstream lines(std::string(GCNKIT_SOURCE_DIR "/docs/") + page);
    bool ofRules = false;
    for (std::string line; std::getline(lines, line);) {
      ofRules = line.starts_with("| Rule |") || (ofRules && line.starts_with('|'));
      if (!ofRules || !line.starts_with("| `")) continue;
      EXPECT_TRUE(isRule(line.substr(3, line.find('`', 3) - 3))) << line;
      ++rules;
    }
  }
  EXPECT_GT(rules, 30U);
}

TEST(Diagnostic, SaysAsMuchOfThePlaceAsIsKnown) {
  const auto at = [](std::optional<SourcePlace> place) {
    return render({.severity = Severity::Warning, .place = std::move(place), .message = "m"});
  };
  EXPECT_EQ(at(SourcePlace{.lines = {{"gone.s", 4}}}), "gone.s:4: warning: m\n");
  EXPECT_EQ(at(SourcePlace{.symbol = "scale", .offset = 28}), "scale+0x1c: warning: m\n");
  EXPECT_EQ(at(SourcePlace{.offset = 28}), "0x1c: warning: m\n");
  EXPECT_EQ(at(std::nullopt), "gcnkit: warning: m\n");
}

TEST(Diagnostic, IsOneLineOfJsonWhateverItHolds) {
  EXPECT_EQ(renderJson({.rule = "r",
                        .place = SourcePlace{{{"\xe9.s", 2}}, "k", 8},
                        .message = "a \"b\"\n",
                        .notes = {{std::nullopt, "n"}},
                        .fix = "f"}),
            R"({"severity":"error","rule":"r","message":"a \"b\"\n",)"
            R"("place":{"symbol":"k","offset":8,"lines":[{"file":"�.s","line":2}]},)"
            R"("notes":[{"message":"n"}],"fix":"f"})"
            "\n");
}

}  // namespace
}  // namespace gcnkit
