#include <fmt/format.h>

#include <algorithm>

#include "emu/compiled/cuda/writer.h"
#include "emu/dispatch.h"

namespace gcnkit::emu {
namespace {

using isa::Direction;

// They lie in the card's 64 KiB of constant memory.
constexpr std::size_t kMostWindows = 2048;

std::string shapeOf(unsigned bytes, bool writes, bool signExtend, bool coherent) {
  return fmt::format("Shape{{{}, {}, {}, {}}}", bytes, writes, signExtend, coherent);
}

std::string flushingOf(isa::Flushing flushing) {
  return fmt::format("{{{}, {}}}", flushing.inputs, flushing.result);
}

}  // namespace

// A load that passes a cache by, or an atomic whose result is wanted.
bool CudaWriter::waitsForOtherGroups(const isa::Instruction& instruction) {
  const std::optional<isa::MemoryAccess> access = isa::findMemoryAccess(instruction);
  if (!access || access->space == isa::Space::Lds || access->space == isa::Space::Scratch) return false;
  if (access->direction != Direction::Load) return access->result != nullptr;
  return std::ranges::any_of(std::array{"glc", "dlc", "scc", "sc0", "sc1", "scope"},
                             [&](const char* name) { return instruction.findModifier(name) != nullptr; });
}

std::string CudaWriter::site(std::optional<WindowUse> use) {
  source().include("emu/compiled/embedded/cuda_memory.inc");
  std::size_t& window = windowOf_[operation_];
  if (window == 0 && use && result_.windows.size() < kMostWindows) {
    window = result_.windows.size();
    result_.windows.push_back(*use);
  }
  return fmt::format("Site{{{}, {:#x}}}", window, at_->instruction->address);
}

// `space` ends the names of two functions in cuda_memory.inc. A warp's threads do not keep in step by
// themselves, so they meet before and after any write.
std::string CudaWriter::transfer(const Transfer& transfer, std::string_view space,
                                 std::string_view arguments) {
  const isa::MemoryAccess access = isa::findMemoryAccess(*at_->instruction).value_or(isa::MemoryAccess{});
  const bool loads = transfer.direction == Direction::Load;
  const bool atomic = transfer.direction == Direction::Atomic;
  const bool shared = space != "Lds" && space != "Scratch";
  const unsigned dwords = (transfer.bytes + 3) / 4;
  const std::string active = fmt::format("has({}, i)", maskAt(transfer.mask));
  const std::string shape = shapeOf(transfer.bytes, !loads, loads && transfer.bytes < 4 && access.signExtend,
                                    loads && shared && waitsForOtherGroups(*at_->instruction));
  const std::string where = fmt::format(
      "{}, {}", site(shared ? std::optional(WindowUse{transfer.bytes, !loads, false}) : std::nullopt),
      arguments);
  const std::string meet = loads ? "" : "__syncwarp();\n";

  std::string text = fmt::format("{}{} all[kOwnLanes];\nQuick quick[kOwnLanes];\nu32 slow = 0;\n", meet,
                                 atomic ? "Target" : fmt::format("Words<{}>", dwords));
  text +=
      eachLane(fmt::format("all[i] = {};\nquick[i] = quick{}<{}>({});\nslow |= {} ? quick[i].misses : 0;\n",
                           atomic ? "{}" : words(transfer.data, dwords), space, shape, where, active));
  text += fmt::format(
      "if (misses.divert(slow)) {{\n{}}} else {{\n{}}}\n",
      eachLane(fmt::format("if ({}) all[i] = to{}<{}>(all[i], {});\n__syncwarp();\n", active, space, shape,
                           where)),
      eachLane(fmt::format("if ({} ) moveAligned<{}>(quick[i].place, all[i]);\n{}", active, shape, meet)));
  if (loads) text += eachLane(assignRows(transfer.data, dwords, "all[i]"));
  if (atomic) {
    source().include("emu/compiled/embedded/cuda_atomics.inc");
    const std::string_view type = dwords == 1 ? "unsigned" : "unsigned long long";
    const std::string update =
        fmt::format("<AtomicOperation{{{0}}}>(all[i], bitCast<{1}>({2}), bitCast<{1}>({3}), {4}, {5})",
                    static_cast<unsigned>(access.operation), type, words(transfer.data, dwords),
                    words(transfer.second, dwords), flushingOf(transfer.globalFlushing),
                    flushingOf(transfer.ldsFlushing));
    const std::string body = transfer.returned == 0
                                 ? fmt::format("updateBlindly{};\n", update)
                                 : fmt::format("const auto old = isa::toWords(update{});\nif ({}) {{\n{}}}\n",
                                               update, active, assignRows(transfer.returned, dwords, "old"));
    text += eachLane(body + meet);
  }
  // An AMD kernel orders its stores by waiting for them, which leaves no operation to hang a fence on.
  return fmt::format("{{\n{}{}}}\n", text, !loads && shared && communicates_ ? "__threadfence();\n" : "");
}

std::string_view CudaWriter::scratch() const {
  return dispatch_.scratchBytes == 0 ? "nullptr" : "scratch + i";
}

std::string CudaWriter::scratchBase() const {
  if (dispatch_.target.generation != Generation::Gfx8) return scalarPair({.slot = isa::kFlatScratch});
  return fmt::format("kScratchAddress + (u64{{s[{}]}} << 8)", isa::kFlatScratch + 1);
}

std::string CudaWriter::text(const op::GlobalAccess& access) {
  return transfer(access.transfer, "Global",
                  fmt::format("{} + i64{{{}}} + {}", scalarPair({.slot = access.base}), access.immediate,
                              rowToRead(access.offsets)));
}

std::string CudaWriter::text(const op::WideAccess& access) {
  const std::string address =
      fmt::format("pair({}, {})", rowToRead(access.addresses), rowToRead(access.addresses + kRow));
  if (!access.flat)
    return transfer(access.transfer, "Global", fmt::format("{} + i64{{{}}}", address, access.immediate));
  return transfer(access.transfer, "Flat",
                  fmt::format("{}, {}, {}, {}", scratch(), scratchBase(), address, access.immediate));
}

std::string CudaWriter::text(const op::ScratchAccess& access) {
  if (dispatch_.scratchBytes == 0) return giveUp();
  return transfer(access.transfer, "Scratch",
                  fmt::format("{}, {}, {} + {} + {}U", scratch(), scratchBase(), rowOrZero(access.offsets),
                              scalarDword(access.base), static_cast<u32>(access.immediate)));
}

std::string CudaWriter::text(const op::LdsAccess& access) {
  const std::string m0 = scalarDword({.slot = isa::kM0});
  return transfer(
      access.transfer, "Lds",
      fmt::format("({} + ({} & {:#x}) + {}U) & {:#x}, {}", rowToRead(access.offsets), m0, access.addedOfM0,
                  access.immediate, access.usedBits, access.endsAtM0 ? m0 : "~0U"));
}

std::string CudaWriter::text(const op::BufferAccess& access) {
  const BufferAddress& address = access.address;
  const Slot first = address.resource;
  return transfer(
      access.transfer, "Buffer",
      fmt::format("{}, {{{{s[{}], s[{}], s[{}], s[{}]}}, {}, laneOf(i), {}, {}, {}U, {}}}", scratch(), first,
                  first + 1, first + 2, first + 3, address.index != 0, rowOrZero(address.index),
                  rowOrZero(address.offset), address.immediate, scalarDword(address.scalarOffset)));
}

std::string CudaWriter::text(const op::ScalarLoad& load) {
  const ScalarAddress& address = load.address;
  std::string text = fmt::format(
      "{{\nconst auto data = loadScalars<{}>(misses, {}, emu::ScalarAddress{{{}, {}, {}, {}, {}, "
      "{}}}.find(s));\n",
      shapeOf(address.bytes, false, load.signExtend, waitsForOtherGroups(*at_->instruction)),
      site(WindowUse{address.bytes, false, true}), address.immediate, address.base, address.offset,
      address.offsetShift, address.bytes, address.buffer);
  for (unsigned dword = 0; 4 * dword < address.bytes; ++dword)
    text += fmt::format("s[{}] = data.at[{}];\n", load.result + dword, dword);
  return text + "}\n";
}

}  // namespace gcnkit::emu
