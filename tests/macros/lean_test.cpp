// What the checker has to say of the kit's kernels, and of the macros in lean kernels.
#include <gtest/gtest.h>

#include "check/check.h"
#include "object/assembler.h"
#include "object/needs.h"
#include "target/availability.h"

namespace gcnkit {
namespace {

const std::filesystem::path kProject = GCNKIT_SOURCE_DIR;

// Of the rules whose names start with `rules`, in each wave size.
void expectNothingToSay(const std::filesystem::path& source, const Target& target, bool pedantic,
                        std::string_view rules = "") {
  for (const bool wave64 : {false, true}) {
    if (wave64 && !target.has(Feature::Wave32)) continue;
    const Assembled built = assemble(source, {.target = TargetId::parse(target.name), .wave64 = wave64});
    const auto object = CodeObject::parse(built.codeObject, source.string());
    for (const Kernel& kernel : object->kernels()) {
      for (const Diagnostic& diagnostic : checkKernel(*object, kernel, {.pedantic = pedantic}).diagnostics) {
        if (!diagnostic.rule.starts_with(rules)) continue;
        ADD_FAILURE() << target.name << (wave64 ? " in wave64: " : ": ") << render(diagnostic);
      }
    }
  }
}

TEST(Kernels, HaveNoSpareWaitsOrNops) {
  for (const std::string name : {"copy", "dot", "kmeans", "magic_div", "matrix_gemm", "prove_div", "reduce",
                                 "regionaddv", "saxpy", "sgemm", "transpose"}) {
    const std::filesystem::path source = kProject / "asm" / name / (name + ".s");
    for (const Target& target : allTargets()) {
      if (isAvailable(target) && unmetNeeds(source, target).empty()) expectNothingToSay(source, target, true);
    }
  }
}

TEST(LeanKernels, KeepThePausesThatAMacroNeedsForItself) {
  // One target of each family that has wait states of its own.
  for (const char* name : {"gfx803", "gfx942", "gfx1100", "gfx1201"}) {
    expectNothingToSay(kProject / "tests/macros/lean.s", *TargetId::parse(name).target, false, "hazard");
  }
}

// With no launch to say how much LDS it adds.
TEST(Kernels, MayUseDynamicLdsBesideFixed) {
  expectNothingToSay(kProject / "tests/macros/access.s", *TargetId::parse("gfx942").target, false);
}

}  // namespace
}  // namespace gcnkit
