// clang's code for acquire and release on LDS, which has only plain reads and writes.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "emu/device.h"
#include "object/clang.h"

namespace gcnkit::emu {
namespace {

constexpr const char* kFlagKernels = R"(
#define KERNEL __attribute__((amdgpu_kernel, visibility("default"))) void
#define ID __builtin_amdgcn_workitem_id_x()
#define FENCE __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup")
#define START flag = 0, data[ID] = ID, FENCE, __builtin_amdgcn_s_barrier(), FENCE
#define ACQUIRE __scoped_atomic_load_n(&flag, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP)
#define RELEASE(value) __scoped_atomic_store_n(&flag, value, __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP)
static __attribute__((address_space(3), loader_uninitialized)) volatile unsigned flag, data[256];

KERNEL turns() {
  START;
  if (ID % 64 != 0) return;
  while (ACQUIRE != 3 - ID / 64) {}
  data[0] += ID;
  RELEASE(4 - ID / 64);
}
KERNEL lock() {
  START;
  if (ID % 64 != 0) return;
  while (__scoped_atomic_exchange_n(&flag, 1, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP)) {}
  data[0] += ID;
  RELEASE(0);
}
KERNEL racy_maximum() {
  START;
  for (unsigned step = 128; step != 0; step /= 2)
    if (ID < step && data[ID + step] > data[ID]) data[ID] = data[ID + step];
}
)";

TEST(CompiledFlags, AreToldFromRaces) {
  const ScratchFolder folder;
  const std::string source = folder.write("flags.c", kFlagKernels);
  const std::string output = folder.path() / "flags.hsaco";
  for (const auto& [target, level] :
       {std::pair("gfx803", 0), {"gfx1100", 0}, {"gfx942", 2}, {"gfx1201", 2}}) {
    const ClangResult built =
        runClang({"--target=amdgcn-amd-amdhsa", fmt::format("-mcpu={}", target), "-nogpulib",
                  "-mcode-object-version=5", fmt::format("-O{}", level), source, "-o", output},
                 folder);
    ASSERT_TRUE(built.succeeded) << built.messages;
    Device device(TargetId::parse(target));
    const auto module = device.load(CodeObject::read(output));
    for (const Kernel& kernel : module->object().kernels()) {
      const LaunchResult result =
          device.launch(*module, kernel, {.workItems = {256, 1, 1}, .groupSize = {256, 1, 1}}, {});
      std::string errors;
      for (const Diagnostic& diagnostic : result.diagnostics) {
        if (diagnostic.severity == Severity::Error) errors += render(diagnostic);
      }
      EXPECT_EQ(result.outcome, Outcome::Done);
      EXPECT_EQ(errors.empty(), kernel.name != "racy_maximum") << kernel.name << ' ' << target << '\n'
                                                               << errors;
    }
  }
}

}  // namespace
}  // namespace gcnkit::emu
