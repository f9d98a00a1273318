// The kit's kernels are models, so the checker must have nothing to say of them, even when pedantic.
#include <gtest/gtest.h>

#include "check/check.h"
#include "object/assembler.h"
#include "object/needs.h"

namespace gcnkit {
namespace {

void expectNothingToSay(const std::filesystem::path& source, const Target& target, bool pedantic) {
  const Assembled built = assemble(source, {.target = TargetId::parse(target.name)});
  const auto object = CodeObject::parse(built.codeObject, source.string());
  for (const Kernel& kernel : object->kernels()) {
    for (const Diagnostic& diagnostic : checkKernel(*object, kernel, {.pedantic = pedantic}).diagnostics) {
      // A macro cannot see the code around it, so it keeps the wait states that the worst neighbours need.
      const bool inMacro = diagnostic.place && diagnostic.place->lines.front().file.ends_with(".inc");
      if (inMacro && diagnostic.rule == "spare-nop") continue;
      ADD_FAILURE() << target.name << ": " << render(diagnostic);
    }
  }
}

TEST(Kernels, HaveNoSpareWaitsOrNopsOfTheirOwn) {
  for (const std::string name : {"copy", "dot", "kmeans", "magic_div", "matrix_gemm", "reduce", "regionaddv",
                                 "saxpy", "sgemm", "transpose"}) {
    const std::filesystem::path source =
        std::filesystem::path(GCNKIT_SOURCE_DIR) / "asm" / name / (name + ".s");
    // One target of each family that has waits or wait states of its own.
    for (const char* id : {"gfx803", "gfx908", "gfx942", "gfx1100", "gfx1201"}) {
      const Target& target = *TargetId::parse(id).target;
      if (unmetNeeds(source, target).empty()) expectNothingToSay(source, target, true);
    }
  }
}

// With no launch to say how much LDS it adds.
TEST(Kernels, MayUseDynamicLdsBesideFixed) {
  expectNothingToSay(GCNKIT_SOURCE_DIR "/tests/macros/access.s", *TargetId::parse("gfx942").target, false);
}

}  // namespace
}  // namespace gcnkit
