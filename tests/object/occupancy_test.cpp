#include "object/occupancy.h"

#include "object/support.h"

namespace gcnkit {
namespace {

// clang says of each kernel how many waves a SIMD holds.
void expectClangsFigures(const Target& target, const std::string& option) {
  SCOPED_TRACE(std::string(target.name) + ' ' + option);
  const ScratchFolder scratch;
  const std::filesystem::path output = scratch.path() / "out";
  const ClangResult result =
      runClang({"-target", "amdgcn-amd-amdhsa", fmt::format("-mcpu={}", target.name), "-nogpulib", "-O1",
                option, "-Rpass-analysis=kernel-resource-usage", "-o", output, dataFile("occupancy.cl")},
               scratch);
  ASSERT_TRUE(result.succeeded) << result.messages;
  const auto object = CodeObject::read(output);
  ASSERT_GT(object->kernels().size(), 30);
  for (const Kernel& kernel : object->kernels()) {
    const std::string_view said = result.messages;
    constexpr std::string_view kLabel = "Occupancy [waves/SIMD]: ";
    const std::size_t figure = said.find(kLabel, said.find("Function Name: " + kernel.name + " "));
    ASSERT_NE(figure, std::string_view::npos) << kernel.name;
    EXPECT_EQ(occupancyOf(kernel, target, kernel.metadata.maxGroupSize).wavesPerSimd,
              std::stoul(std::string(said.substr(figure + kLabel.size(), 2))))
        << kernel.name;
  }
}

TEST(Occupancy, IsClangsOnEveryTarget) {
  for (const Target& target : allTargets()) {
    expectClangsFigures(target, "-mno-cumode");
    if (!target.has(Feature::Wave32)) continue;
    expectClangsFigures(target, "-mwavefrontsize64");
    expectClangsFigures(target, "-mcumode");
  }
}

TEST(Occupancy, NamesItsLimitAndCountsWholeWorkgroups) {
  const Target& target = *findTarget("gfx906");
  const Kernel kernel{.descriptor = {.vgprs = 84, .sgprs = 16}};
  const Occupancy byRegisters = occupancyOf(kernel, target, 320);
  EXPECT_EQ(byRegisters.limit, "VGPRs");
  EXPECT_EQ(byRegisters.groupsPerUnit, 2);  // of 5 waves, in 4 SIMDs of 3
  EXPECT_EQ(occupancyOf(kernel, target, 64, 20000).limit, "LDS");
  EXPECT_EQ(occupancyOf(kernel, target, 64, 65537).groupsPerUnit, 0);
}

}  // namespace
}  // namespace gcnkit
