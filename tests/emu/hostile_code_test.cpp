#include <gtest/gtest.h>

#include <random>

#include "emu/device.h"
#include "isa/decoder.h"
#include "object/assembler.h"
#include "object/clang.h"

namespace gcnkit::emu {
namespace {

constexpr unsigned kKernels = 150;
constexpr unsigned kInstructions = 4;

// Random bits, thinned so that register numbers are often small and reserved fields often zero.
std::string randomInstruction(const Target& target, std::mt19937& random) {
  for (;;) {
    const auto thin = [&](unsigned rounds) {  // each round halves the share of bits that are set
      u32 bits = ~0U;
      while (rounds-- > 0) bits &= random();
      return bits;
    };
    const std::array words{(thin(1) & 0xffff0000) | thin(3), thin(2), thin(3)};
    const auto instruction =
        isa::decode(target, target.defaultWaveSize(), std::as_bytes(std::span(words)), 0);
    // The short vector encodings take up half of all bit patterns.
    if (!instruction || (words[0] >> 31 == 0 && random() % 16 != 0)) continue;
    std::string text;
    for (unsigned word = 0; word < instruction->size / 4; ++word)
      text += ".long " + std::to_string(words.at(word)) + "\n";
    return text;
  }
}

std::string randomKernels(const Target& target, std::mt19937& random) {
  std::string source;
  std::string metadata;
  for (unsigned kernel = 0; kernel < kKernels; ++kernel) {
    const std::string name = "k" + std::to_string(kernel);
    source.append(".text\n.p2align 8\n.globl ").append(name).append("\n").append(name).append(":\n");
    for (unsigned reg = 0; reg < 16; ++reg)
      source += "v_lshlrev_b32 v" + std::to_string(reg + 1) + ", " + std::to_string(reg) + ", v0\n";
    for (unsigned count = 0; count < kInstructions; ++count) source += randomInstruction(target, random);
    source.append("s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel ").append(name);
    source +=
        "\n.amdhsa_next_free_vgpr 256\n.amdhsa_next_free_sgpr 96\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n";
    source += ".amdhsa_group_segment_fixed_size 4096\n.amdhsa_private_segment_fixed_size 64\n";
    source += target.has(Feature::UnifiedVgprFile) ? ".amdhsa_accum_offset 128\n.end_amdhsa_kernel\n"
                                                   : ".end_amdhsa_kernel\n";
    metadata.append("- {.name: ").append(name).append(", .symbol: ").append(name);
    metadata +=
        ".kd, .sgpr_count: 96, .vgpr_count: 256, .kernarg_segment_align: 8, .kernarg_segment_size: 64, "
        ".wavefront_size: 64,"
        " .group_segment_fixed_size: 4096, .private_segment_fixed_size: 64, .max_flat_workgroup_size: 128}\n";
  }
  return source + ".amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n" + metadata +
         ".end_amdgpu_metadata\n";
}

// Repeat with --gtest_shuffle --gtest_repeat=N for other seeds.
TEST(RandomCode, EndsOrIsStoppedWithAReason) {
  std::mt19937 random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1);
  for (const Target& target : allTargets()) {
    const ScratchFolder folder;
    Device device({.target = &target});
    const auto module = device.load(CodeObject::parse(
        assemble(folder.write("random.s", randomKernels(target, random)), {.target = device.id()}).codeObject,
        "random"));
    unsigned ended = 0;
    for (const Kernel& kernel : module->object().kernels()) {
      const LaunchResult result =
          device.launch(*module, kernel, {.workItems = {100, 1, 1}, .groupSize = {100, 1, 1}},
                        {.checks = Checks::Bounds, .instructionBudget = 100'000});
      ended += result.outcome == Outcome::Done;
      EXPECT_TRUE(result.outcome == Outcome::Done || !result.diagnostics.back().message.empty());
    }
    EXPECT_GT(ended, 0) << target.name;
  }
}

}  // namespace
}  // namespace gcnkit::emu
