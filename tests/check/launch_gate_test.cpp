#include "check/launch_gate.h"

#include <gtest/gtest.h>

#include "check/case_file.h"
#include "object/clang.h"

namespace gcnkit::test {
namespace {

struct Gated {
  explicit Gated(std::vector<std::string> body) {
    const Case one{.body = std::move(body), .descriptor = {{".amdhsa_group_segment_fixed_size", "0"}}};
    const AssemblyOptions options{.target = TargetId::parse("gfx906")};
    const ScratchFolder folder;
    object = CodeObject::parse(
        assemble(folder.write("k.s", writeBatch({&one}, options).source), options).codeObject, "k");
  }
  CheckResult launch(std::uint32_t ldsBytes) { return gate.check(*object, object->kernels()[0], ldsBytes); }

  std::shared_ptr<const CodeObject> object;
  LaunchGate gate;
};

TEST(LaunchGate, ChecksOnceAndWarnsOnce) {
  Gated kernel({"s_setpc_b64 s[0:1]"});
  EXPECT_EQ(kernel.launch(64).diagnostics.size(), 1);
  EXPECT_EQ(kernel.launch(64).instructions, 0);
  EXPECT_TRUE(kernel.launch(0).diagnostics.empty());
}

TEST(LaunchGate, FailsEachLaunchWithTooLittleLds) {
  Gated kernel({"ds_write_b32 v0, v0 offset:60"});
  for (const std::uint32_t bytes : {0, 64, 63, 63, 128, 64})
    EXPECT_EQ(kernel.launch(bytes).hasErrors(), bytes < 64) << bytes;
}

TEST(LaunchGate, LeavesAnAccessThatMayBeSkippedToTheRunTimeChecks) {
  Gated kernel({"s_cmp_eq_u32 s2, 0", "s_cbranch_scc1 1f", "ds_write_b32 v0, v0 offset:60", "1:"});
  EXPECT_TRUE(kernel.launch(4).diagnostics.empty());
  EXPECT_TRUE(kernel.launch(0).hasErrors());
}

}  // namespace
}  // namespace gcnkit::test
