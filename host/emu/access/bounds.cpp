#include "emu/access/bounds.h"

#include <fmt/core.h>

#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/lanes.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

Allocation scratchOf(const Wave& wave) {
  return {reinterpret_cast<u64>(wave.scratch.data()), wave.scratch.size(), MemoryKind::Launch};
}

std::string nameOf(const Wave& wave, const Allocation& allocation) {
  const Dispatch& dispatch = wave.group->dispatch();
  if (allocation.address == dispatch.kernarg.address) return "the kernel's arguments";
  if (allocation.kind == MemoryKind::Launch) return "the wave's scratch";
  if (allocation.kind == MemoryKind::Module) return "a code object";
  const std::string argument = dispatch.argumentPointingInto(allocation);
  return fmt::format("{}{}", allocation.freed ? "a freed buffer" : "a buffer",
                     argument.empty() ? "" : fmt::format(" (argument {})", argument));
}

std::string inBytes(u64 count) { return fmt::format("{} byte{}", count, count == 1 ? "" : "s"); }

std::string describeNearest(const Wave& wave, u64 address, unsigned bytes) {
  const Dispatch& dispatch = wave.group->dispatch();
  Allocation nearest = dispatch.kernarg;
  for (const Allocation& other : {dispatch.memory.nearest(address).value_or(nearest), scratchOf(wave)}) {
    if (other.address != 0 && other.distanceTo(address) < nearest.distanceTo(address)) nearest = other;
  }
  const std::string where =
      address < nearest.address  ? fmt::format("starts {} before", inBytes(nearest.address - address))
      : address == nearest.end() ? "starts just past the end of"
      : address > nearest.end()  ? fmt::format("starts {} past the end of", inBytes(address - nearest.end()))
      : nearest.holds(address, bytes)
          ? fmt::format("is at byte {} of", address - nearest.address)
          : fmt::format("ends {} past the end of", inBytes(address + bytes - nearest.end()));
  return fmt::format("the access {} the nearest allocation: {} of {} bytes at {:#x}", where,
                     nameOf(wave, nearest), nearest.size, nearest.address);
}

std::string culprit(const isa::Instruction& instruction, int lane) {
  return lane == kNoLane ? instruction.mnemonic : fmt::format("lane {} of {}", lane, instruction.mnemonic);
}

}  // namespace

void lookUp(const Wave& wave, AccessSite& site, u64 address) {
  // Instructions share sites, and the table of allocations has a lock.
  for (const AccessSite& other : wave.sites) {
    if (!holds(other, address, 1)) continue;
    site.first = other.first;
    site.size = other.size;
    return;
  }
  const Allocation scratch = scratchOf(wave);
  const std::optional<Allocation> found =
      scratch.holds(address, 1) ? scratch : wave.group->dispatch().find(address);
  if (!found) return;
  site.first = found->address;
  site.size = found->size;
}

void failOutOfBounds(const Wave& wave, const isa::Instruction& instruction, int lane, u64 address,
                     unsigned bytes) {
  const Dispatch& dispatch = wave.group->dispatch();
  const auto message = [&](std::string_view what) {
    return fmt::format("{} {}: {} at address {:#x}", culprit(instruction, lane), what, inBytes(bytes),
                       address);
  };
  if (const auto nearest = dispatch.memory.nearest(address);
      nearest && nearest->freed && nearest->holds(address, 1))
    fail(wave, instruction, Outcome::BadAddress, "bounds", message("uses memory after it was freed"),
         describeNearest(wave, address, bytes));
  constexpr u64 kCarry = u64{1} << 32;
  for (const u64 meant : {address + kCarry, address - kCarry}) {
    const std::optional<Allocation> buffer = dispatch.memory.find(meant);
    if (!buffer) continue;
    const bool below = meant > address;
    fail(wave, instruction, Outcome::BadAddress, "bounds",
         message(below ? "is out of bounds, as a carry was dropped"
                       : "is out of bounds, as a borrow or a sign was dropped"),
         fmt::format("the address is exactly 4 GiB {} byte {} of {}", below ? "below" : "above",
                     meant - buffer->address, nameOf(wave, *buffer)),
         "add offsets to a pointer in 64 bits, carrying into its high dword");
  }
  fail(wave, instruction, Outcome::BadAddress, "bounds", message("is out of bounds"),
       describeNearest(wave, address, bytes));
}

void failPastSize(const Wave& wave, const isa::Instruction& instruction, int lane, std::string_view space,
                  u64 address, unsigned bytes, std::string note) {
  fail(wave, instruction, Outcome::BadAddress, "bounds",
       fmt::format("{} is out of bounds: {} at {} address {:#x}", culprit(instruction, lane), inBytes(bytes),
                   space, address),
       std::move(note));
}

void failMisaligned(const Wave& wave, const isa::Instruction& instruction, int lane, u64 address,
                    unsigned alignment) {
  fail(wave, instruction, Outcome::BadAddress, "alignment",
       fmt::format("{} is misaligned: address {:#x} is not a multiple of {}", culprit(instruction, lane),
                   address, alignment));
}

void checkLds(const Wave& wave, const isa::Instruction& instruction, const u32* addresses, u64 lanes,
              unsigned bytes, u32 limit) {
  if (limit >= bytes) lanes &= lanesWhere(wave, addresses, [=](Chunk each) { return each > limit - bytes; });
  if (lanes == 0) return;
  const int lane = __builtin_ctzll(lanes);
  failPastSize(wave, instruction, lane, "LDS", addresses[lane], bytes,
               fmt::format("the workgroup has {} bytes of LDS{}", wave.lds.size(),
                           limit < wave.lds.size() ? fmt::format(", and m0 limits it to {}", limit) : ""));
}

}  // namespace gcnkit::emu
