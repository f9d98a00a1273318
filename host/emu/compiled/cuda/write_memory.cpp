#include <fmt/format.h>

#include <algorithm>

#include "emu/compiled/cuda/writer.h"
#include "emu/dispatch.h"
#include "isa/buffer_format.h"

namespace gcnkit::emu {
namespace {

using isa::Direction;

// They lie in the card's 64 KiB of constant memory.
constexpr std::size_t kMostWindows = 2048;

// In a kernel with more, an access outside all loops is a call.
constexpr unsigned kMostInLine = 16;

std::string shapeOf(unsigned bytes, bool writes, bool signExtend, bool coherent, bool prefetches = false) {
  return fmt::format("Shape{{{}, {}, {}, {}, {}}}", bytes, writes, signExtend, coherent, prefetches);
}

std::string flushingOf(isa::Flushing flushing) {
  return fmt::format("{{{}, {}}}", flushing.inputs, flushing.result);
}

std::string formatOf(isa::BufferFormat format) {
  return fmt::format("{{{{{}}}, isa::Numeric{{{}}}}}", fmt::join(format.bits, ", "),
                     static_cast<unsigned>(format.numeric));
}

// The registers that it reads are gathered into an array.
std::string rangeOf(const ScalarAddress& address) {
  const Slot base = address.base;
  return fmt::format(
      "emu::ScalarAddress{{{}, 0, 4, {}, {}, {}}}.find(Words<5>{{s[{}], s[{}], s[{}], s[{}], s[{}]}}.at)",
      address.immediate, address.offsetShift, address.bytes, address.buffer, base, base + 1, base + 2,
      base + 3, address.offset);
}

}  // namespace

// A load that passes a cache by, or an atomic whose result is wanted.
bool CudaWriter::waitsForOtherGroups(const isa::Instruction& instruction) {
  const std::optional<isa::MemoryAccess> access = isa::findMemoryAccess(instruction);
  if (!access || !isShared(access->space)) return false;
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

// A call is much quicker to compile, and slower to run. `mayMiss`: the quick way may be of no use here.
bool CudaWriter::transfersInLine(bool mayMiss) const {
  if (memoryInstructions_ <= kMostInLine || innerLoops_.contains(blockStart_)) return true;
  const u64 address = at_->instruction->address;
  return !mayMiss && std::ranges::any_of(loops_, [=](const auto& loop) {
    return loop.first <= address && address <= loop.second;
  });
}

std::string CudaWriter::transfer(const Transfer& transfer, std::string_view kind, std::string_view address) {
  return this->transfer(transfer, kind, address, maskAt(transfer.mask));
}

// `kind` is a type in cuda_memory.inc or its kin, and `address` has its members for lane i.
std::string CudaWriter::transfer(const Transfer& transfer, std::string_view kind, std::string_view address,
                                 std::string_view lanes) {
  const isa::MemoryAccess access = isa::findMemoryAccess(*at_->instruction).value_or(isa::MemoryAccess{});
  const bool loads = transfer.direction == Direction::Load;
  const bool atomic = transfer.direction == Direction::Atomic;
  const bool shared = kind != "Lds" && kind != "Private";
  // Compilers reach scratch in these two ways, and no window is there.
  const bool mayMiss =
      kind == "Formatted" || (dispatch_.scratchBytes != 0 && (kind == "Flat" || kind == "Buffer"));
  result_.mayBeQuick &= !mayMiss;
  const unsigned dwords = (transfer.bytes + 3) / 4;
  const std::string shape =
      shapeOf(transfer.bytes, !loads, loads && transfer.bytes < 4 && access.signExtend,
              loads && shared && waitsForOtherGroups(*at_->instruction), loads && shared && streams_);

  std::string text = fmt::format("Own<{}> addresses;\nOwn<{}> data;\n", kind,
                                 atomic ? "Target" : fmt::format("Words<{}>", dwords));
  text += eachLane(fmt::format("addresses.at[i] = {{{}}};\ndata.at[i] = {};\n", address,
                               atomic ? "{}" : words(transfer.data, dwords)));
  text += fmt::format(
      "data = transfer{}<{}>(misses, {}, {}, addresses, data);\n", transfersInLine(mayMiss) ? "" : "ByCall",
      shape, site(shared ? std::optional(WindowUse{transfer.bytes, !loads, false}) : std::nullopt), lanes);
  if (loads) text += eachLane(assignRows(transfer.data, dwords, "data.at[i]"));
  if (atomic) text += updates(transfer, lanes);
  // An AMD kernel orders its stores by waiting for them, which leaves no operation to hang a fence on.
  return fmt::format("{{\n{}{}}}\n", text, !loads && shared && communicates_ ? "__threadfence();\n" : "");
}

// An atomic's work, once `data` has its targets.
std::string CudaWriter::updates(const Transfer& transfer, std::string_view lanes) {
  source().include("emu/compiled/embedded/cuda_atomics.inc");
  const isa::MemoryAccess access = isa::findMemoryAccess(*at_->instruction).value_or(isa::MemoryAccess{});
  const unsigned dwords = transfer.bytes / 4;
  const std::string update =
      fmt::format("<AtomicOperation{{{0}}}>(data.at[i], bitCast<{1}>({2}), bitCast<{1}>({3}), {4}, {5})",
                  static_cast<unsigned>(access.operation), dwords == 1 ? "unsigned" : "unsigned long long",
                  words(transfer.data, dwords), words(transfer.second, dwords),
                  flushingOf(transfer.globalFlushing), flushingOf(transfer.ldsFlushing));
  if (transfer.returned == 0) return eachLane(fmt::format("updateBlindly{};\n__syncwarp();\n", update));
  return eachLane(
      fmt::format("const auto old = isa::toWords(update{});\nif (has({}, i)) {{\n{}}}\n__syncwarp();\n",
                  update, lanes, assignRows(transfer.returned, dwords, "old")));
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
  return transfer(access.transfer, "Private",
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

std::string CudaWriter::bufferLane(const BufferAddress& address) {
  source().include("emu/compiled/embedded/cuda_buffers.inc");
  const Slot first = address.resource;
  return fmt::format("{}, {{s[{}], s[{}], s[{}], s[{}]}}, {}, laneOf(i), {}, {}, {}U, {}", scratch(), first,
                     first + 1, first + 2, first + 3, address.index != 0, rowOrZero(address.index),
                     rowOrZero(address.offset), address.immediate, scalarDword(address.scalarOffset));
}

std::string CudaWriter::text(const op::BufferAccess& access) {
  return transfer(access.transfer, "Buffer", bufferLane(access.address));
}

// It is a transfer of four whole registers.
std::string CudaWriter::text(const FormattedAccess& access) {
  source().include("emu/compiled/embedded/cuda_formats.inc");
  constexpr u32 kFormatCodes = 128;
  std::string formats;
  for (u32 code = 0; code < kFormatCodes; ++code)
    formats += formatOf(isa::formatOfResource(access.address.generation, code)) + ",";
  const FormatUse& use = access.use;
  Transfer registers = access.raw;
  registers.data = access.values;
  registers.bytes = 4 * sizeof(u32);
  return transfer(registers, "Formatted",
                  fmt::format("{{{}}}, {{{}, {}, {}, {}, {}, {}}}, {}", bufferLane(access.address),
                              use.components, use.d16, use.high, use.pairs, use.typed, formatOf(use.format),
                              table("isa::BufferFormat", formats)));
}

std::string CudaWriter::text(const op::ScalarLoad& load) {
  const ScalarAddress& address = load.address;
  std::string text =
      fmt::format("{{\nconst auto data = loadScalars<{}>(misses, {}, {});\n",
                  shapeOf(address.bytes, false, load.signExtend, waitsForOtherGroups(*at_->instruction)),
                  site(WindowUse{address.bytes, false, true}), rangeOf(address));
  for (unsigned dword = 0; 4 * dword < address.bytes; ++dword)
    text += fmt::format("s[{}] = data.at[{}];\n", load.result + dword, dword);
  return text + "}\n";
}

// A buffer's range may leave only the first dwords of a store.
std::string CudaWriter::text(const op::ScalarWrite& write) {
  Transfer part = write.transfer;
  if (part.direction == Direction::Store) part.bytes = sizeof(u32);
  std::string text = fmt::format("{{\nconst auto range = {};\n", rangeOf(write.address));
  for (unsigned start = 0; start < write.transfer.bytes; start += part.bytes, part.data += kRow) {
    text += transfer(part, "Global", fmt::format("range.address + {}", start),
                     fmt::format("Mask{{range.bytes >= {}, 0}}", start + part.bytes));
  }
  return text + "}\n";
}

}  // namespace gcnkit::emu
