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
    {Generation::Gfx8, 0x20000000, 0, "its memory type, bits 27 to 29, is past the four that exist"},
    {Generation::Gfx9, 0x37000000, 0, "it sets reserved bits"},
    {Generation::Gfx10, 0x01000000, 0x01000000, "its resource level, bit 24, must be 1"},
    {Generation::Gfx11, 0x0c000000, 0, "it sets reserved bits"},
};

const char* defectOfLast(const BufferResource& buffer, u32 last, Generation generation) {
  if (!buffer.bound) return "its format is 0, so loads return zero and stores are dropped";
  if (buffer.check == BufferResource::Check::IndexAndStride && buffer.stride == 0)
    return "it checks offsets against a stride of 0, so loads return zero and stores are dropped";
  for (const FixedBits& fixed : kFixedBits) {
    if (fixed.generation == generation && (last & fixed.mask) != fixed.value) return fixed.defect;
  }
  return nullptr;
}

std::optional<Diagnostic> findDefect(const BufferResource& buffer, const u32* words, const Target& target) {
  if (const char* defect = defectOfLast(buffer, words[3], target.generation)) {
    return Diagnostic{.message = fmt::format("the resource's last dword, {:#010x}, is wrong for {}: {}",
                                             words[3], target.name, defect),
                      .fix = fmt::format("for a raw buffer, use {:#010x}", target.rawBufferWord3)};
  }
  if (target.generation < Generation::Gfx11 || words[1] >> 30 != 2) return std::nullopt;
  return Diagnostic{
      .message = fmt::format(
          "the resource's second dword is wrong for {}: its swizzle field has the reserved value 2",
          target.name),
      .fix = "swizzle in dwords with bit 30, where older targets have bit 31"};
}

[[gnu::noinline]] void checkResource(Wave& wave, const isa::Instruction& instruction, const u32* words,
                                     u64 key) {
  const Target& target = wave.group->dispatch().target;
  const BufferResource buffer(words, target.generation, false);
  // An empty buffer is a way to turn accesses off. Another type stops the launch.
  if (buffer.records == 0 || buffer.type != 0 || !wave.checks->group.launch.enabled) return;
  if (const std::optional<Diagnostic> defect = findDefect(buffer, words, target)) {
    report(wave, instruction, "resource", [&] { return *defect; });
  } else {
    wave.checks->goodResource = key;
  }
}

}  // namespace

void onResource(Wave& wave, const isa::Instruction& instruction, const u32* words) {
  const u64 key = u64{words[1] >> 16} << 32 | words[3];
  if (key != wave.checks->goodResource) checkResource(wave, instruction, words, key);
}

}  // namespace gcnkit::emu::checks
