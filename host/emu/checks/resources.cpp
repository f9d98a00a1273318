#include <fmt/core.h>

#include "emu/access/buffer_resource.h"
#include "emu/checks/hooks.h"
#include "emu/checks/state.h"
#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/workgroup.h"

// The last dword of a buffer resource differs between generations, and one from another mostly fails
// silently.
namespace gcnkit::emu::checks {
namespace {

struct FixedBits {
  Generation generation;
  u32 mask;
  u32 value;
  const char* defect;
};
constexpr FixedBits kFixedBits[] = {
    {Generation::Gfx9, 0x37000000, 0, "it sets reserved bits"},
    {Generation::Gfx10, 0x01000000, 0x01000000, "its resource level, bit 24, must be 1"},
    {Generation::Gfx11, 0x0c000000, 0, "it sets reserved bits"},
};

const char* defectOf(const BufferResource& buffer, u32 last, Generation generation) {
  if (!buffer.bound) return "its format is 0, so loads return zero and stores are dropped";
  if (buffer.check == BufferResource::Check::IndexAndStride && buffer.stride == 0)
    return "it checks offsets against a stride of 0, so loads return zero and stores are dropped";
  for (const FixedBits& fixed : kFixedBits) {
    if (fixed.generation == generation && (last & fixed.mask) != fixed.value) return fixed.defect;
  }
  return nullptr;
}

[[gnu::noinline]] void checkResource(Wave& wave, const isa::Instruction& instruction, const u32* words,
                                     u64 key) {
  const Target& target = wave.group->dispatch().target;
  const BufferResource buffer(words, target.generation, false);
  const char* defect = defectOf(buffer, words[3], target.generation);
  if (defect == nullptr) wave.checks->goodResource = key;
  // An empty buffer is a way to turn accesses off. Another type stops the launch.
  if (defect == nullptr || buffer.records == 0 || buffer.type != 0 || !wave.checks->group.launch.enabled)
    return;
  report(wave, instruction, "resource", [&] {
    return Diagnostic{.message = fmt::format("the resource's last dword, {:#010x}, is wrong for {}: {}",
                                             words[3], target.name, defect),
                      .fix = fmt::format("for a raw buffer, use {:#010x}", target.rawBufferWord3)};
  });
}

}  // namespace

void onResource(Wave& wave, const isa::Instruction& instruction, const u32* words) {
  const u64 key = u64{words[1] >> 16} << 32 | words[3];
  if (key != wave.checks->goodResource) checkResource(wave, instruction, words, key);
}

}  // namespace gcnkit::emu::checks
