// The kit's kernels are models, so the checker must have nothing to say of them, even when pedantic.
#include <gtest/gtest.h>

#include "check/check.h"
#include "object/assembler.h"
#include "object/needs.h"

namespace gcnkit {
namespace {

void expectNothingToSay(const std::filesystem::path& source, const Target& target, bool wave64) {
  const Assembled built = assemble(source, {.target = TargetId::parse(target.name), .wave64 = wave64});
  const auto object = CodeObject::parse(built.codeObject, source.string());
  for (const Kernel& kernel : object->kernels()) {
    for (const Diagnostic& diagnostic : checkKernel(*object, kernel, {.pedantic = true}).diagnostics)
      ADD_FAILURE() << target.name << (wave64 ? " in wave64: " : ": ") << render(diagnostic);
  }
}

TEST(Kernels, HaveNoSpareWaitsOrNops) {
  for (const std::string name : {"copy", "dot", "kmeans", "magic_div", "matrix_gemm", "reduce", "regionaddv",
                                 "saxpy", "sgemm", "transpose"}) {
    const std::filesystem::path source =
        std::filesystem::path(GCNKIT_SOURCE_DIR) / "asm" / name / (name + ".s");
    for (const Target& target : allTargets()) {
      if (!unmetNeeds(source, target).empty()) continue;
      expectNothingToSay(source, target, false);
      if (target.has(Feature::Wave32)) expectNothingToSay(source, target, true);
    }
  }
}

}  // namespace
}  // namespace gcnkit
