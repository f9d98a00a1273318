#include "target/target.h"

#include <gmock/gmock.h>

#include "target/input_error.h"

namespace gcnkit {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(TargetId, PrintsSettingsInLlvmOrder) {
  EXPECT_EQ(TargetId::parse("gfx90a:xnack-:sramecc+").text(), "gfx90a:sramecc+:xnack-");
  for (const Target& target : allTargets()) EXPECT_EQ(TargetId::parse(target.name).text(), target.name);
}

TEST(TargetId, NamesWhatIsWrong) {
  for (auto [text, cause] :
       {std::pair{"gfx9000",
                  "unknown target 'gfx9000' (did you mean gfx900?); the targets are gfx803 gfx900"},
        {"GFX9o8", "(did you mean gfx908?)"},
        {"mi300", "'mi300'; the targets"},
        {"", "unknown target ''"},
        {"gfx1100:xnack+", "gfx1100 has no xnack setting"},
        {"gfx900:xnack", "unknown target setting 'xnack'"},
        {"gfx900:", "unknown target setting ''"},
        {"gfx900:xnack+:xnack-", "gives xnack twice"}}) {
    EXPECT_THAT([&] { TargetId::parse(text); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST(TargetId, CodeRunsWhereNoSettingConflicts) {
  const auto runs = [](auto code, auto device) {
    return TargetId::parse(code).runsOn(TargetId::parse(device));
  };
  EXPECT_TRUE(runs("gfx906", "gfx906:xnack+"));
  EXPECT_TRUE(runs("gfx906:xnack-", "gfx906"));
  EXPECT_FALSE(runs("gfx906:xnack-", "gfx906:xnack+"));
  EXPECT_FALSE(runs("gfx906", "gfx908"));
}

}  // namespace
}  // namespace gcnkit
