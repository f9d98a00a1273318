#pragma once

#include <fmt/core.h>

#include "emu/device.h"
#include "isa/types.h"
#include "object/assembler.h"
#include "object/clang.h"

namespace gcnkit::emu {

// A kernel with a buffer's address in s[4:5], its group's id in s2, and v1 = 0.
class Rig {
 public:
  explicit Rig(std::string_view body, const char* target = "gfx906", std::string_view directives = "",
               unsigned vgprs = 8)
      : device_(TargetId::parse(target)),
        words(reinterpret_cast<u32*>(device_.memory().allocate(kBytes, MemoryKind::Device))) {
    const ScratchFolder folder;
    const std::string source = fmt::format(R"(.text
.globl k
.p2align 8
.type k,@function
k: s_load_dwordx2 s[4:5], s[0:1], 0
v_mov_b32 v1, 0
s_waitcnt lgkmcnt(0)
{0}
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_next_free_vgpr {2}
.amdhsa_next_free_sgpr 16
{1}
.end_amdhsa_kernel
.amdgpu_metadata
{{amdhsa.version: [1, 2], amdhsa.kernels: [{{.name: k, .symbol: k.kd, .sgpr_count: 16, .vgpr_count: {2},
  .kernarg_segment_align: 8, .kernarg_segment_size: 8, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
  .wavefront_size: 64, .max_flat_workgroup_size: 1024}}]}}
.end_amdgpu_metadata
)",
                                           body, directives, vgprs);
    module_ = device_.load(
        CodeObject::parse(assemble(folder.write("k.s", source), {.target = device_.id()}).codeObject, "k"));
  }

  LaunchResult run(Launch launch, const Settings& settings = {.threads = 2}) {
    launch.arguments = std::as_bytes(std::span(&words, 1));
    return device_.launch(*module_, module_->object().kernels()[0], launch, settings);
  }
  LaunchResult run(u32 groups, u32 size) {
    return run({.workItems = {groups * size, 1, 1}, .groupSize = {size, 1, 1}});
  }

  Memory& memory() { return device_.memory(); }

  static constexpr u64 kBytes = 1 << 16;

 private:
  Device device_;
  std::unique_ptr<Module> module_;

 public:
  u32* const words;
};

inline std::string reportOf(const LaunchResult& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) text += render(diagnostic);
  return text;
}

}  // namespace gcnkit::emu
