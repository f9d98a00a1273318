#include "emu/access/bounds.h"

#include <fmt/core.h>

#include "emu/dispatch.h"
#include "emu/fault.h"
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

std::string describeNearest(const Wave& wave, u64 address, unsigned bytes) {
  const Dispatch& dispatch = wave.group->dispatch();
  Allocation nearest = dispatch.kernarg;
  for (const Allocation& other : {dispatch.memory.nearest(address).value_or(nearest), scratchOf(wave)}) {
    if (other.address != 0 && other.distanceTo(address) < nearest.distanceTo(address)) nearest = other;
  }
  const std::string where =
      address < nearest.address  ? fmt::format("starts {} bytes before", nearest.address - address)
      : address >= nearest.end() ? fmt::format("starts {} bytes past the end of", address - nearest.end())
      : nearest.holds(address, bytes)
          ? fmt::format("is at byte {} of", address - nearest.address)
          : fmt::format("ends {} bytes past the end of", address + bytes - nearest.end());
  return fmt::format("the access {} the nearest allocation: {} of {} bytes at {:#x}", where,
                     nameOf(wave, nearest), nearest.size, nearest.address);
}

}  // namespace

void lookUp(const Wave& wave, AccessSite& site, u64 address) {
  const Allocation scratch = scratchOf(wave);
  const std::optional<Allocation> found =
      scratch.holds(address, 1) ? scratch : wave.group->dispatch().find(address);
  if (!found) return;
  site.first = found->address;
  site.size = found->size;
}

void failOutOfBounds(const Wave& wave, const isa::Instruction& instruction, int lane, u64 address,
                     unsigned bytes) {
  const std::string who = lane == kNoLane ? "" : fmt::format("lane {} of ", lane);
  fail(wave, instruction, Outcome::BadAddress, "bounds",
       fmt::format("{}{} is out of bounds: {} bytes at address {:#x}", who, instruction.mnemonic, bytes,
                   address),
       describeNearest(wave, address, bytes));
}

}  // namespace gcnkit::emu
