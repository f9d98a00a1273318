#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "emu/compiled/native/function_writer.h"

// Tuned code's ways round the interpreter's steps.
namespace gcnkit::emu::native {
namespace {

constexpr unsigned kStagedBytes = 16 << 10;  // they should stay in the CPU's first cache
constexpr std::string_view kChunks = "emu/compiled/embedded/native_chunks.inc";
constexpr std::string_view kMemory = "emu/compiled/embedded/native_memory.inc";
constexpr std::string_view kBuffers = "emu/compiled/embedded/native_buffers.inc";
constexpr std::string_view kLds = "emu/compiled/embedded/native_lds.inc";

bool hasPlainAddresses(const op::LdsAccess& access) { return access.addedOfM0 == 0 && !access.endsAtM0; }

// This cache serves one workgroup, and that is on one thread.
bool isNeedlessFence(Piece piece) { return piece.at->instruction->mnemonic == "buffer_gl0_inv"; }

// An access that has a short cut, and its addresses as an expression.
struct Move {
  const Transfer* transfer = nullptr;
  std::string_view header;
  std::string addresses;
};

Move moveOf(const auto&) { return {}; }

Move moveOf(const op::GlobalAccess& access) {
  return {&access.transfer, kMemory,
          fmt::format("FromBase{{{}, {}, {}}}", access.offsets, access.base, access.immediate)};
}

Move moveOf(const op::WideAccess& access) {
  return {&access.transfer, kMemory, fmt::format("ByPointer{{{}, {}}}", access.addresses, access.immediate)};
}

Move moveOf(const op::BufferAccess& access) {
  const BufferAddress& address = access.address;
  if (address.index != 0 || address.offset == 0 || address.formatted) return {};
  return {
      &access.transfer, kBuffers,
      fmt::format("InBuffer<Generation{{{}}}>{{{}, {}, {}, {}, {}}}", static_cast<int>(address.generation),
                  address.offset, address.resource, address.scalarOffset.slot, access.transfer.bytes,
                  u64{static_cast<u32>(address.scalarOffset.constant)} + address.immediate)};
}

Move moveOf(const op::LdsAccess& access) {
  if (!hasPlainAddresses(access)) return {};
  return {&access.transfer, kLds, fmt::format("InLds{{{}, {}}}", access.offsets, access.immediate)};
}

}  // namespace

bool FunctionWriter::isInStretch(Piece piece) const {
  const auto* access = std::get_if<op::LdsAccess>(&piece.operation->what);
  const auto* gather = std::get_if<op::Gather>(&piece.operation->what);
  return isAnyOf<op::Lanes, op::ScalarAlu, op::Broadcast, op::ScalarLoad>(*piece.operation) ||
         (access != nullptr && loadsEarly(*access)) || (gather != nullptr && gather->map != nullptr) ||
         isNeedlessFence(piece);
}

std::string FunctionWriter::inStretch(Piece piece) {
  if (isNeedlessFence(piece)) return {};
  const auto* gather = std::get_if<op::Gather>(&piece.operation->what);
  if (gather != nullptr && gather->map != nullptr && hasAllLanes(isa::kExec)) return shuffle(*gather);

  const std::string call = fmt::format("runAlone(wave, calls[{}]);\n", addCall(*piece.operation));
  const auto* load = std::get_if<op::ScalarLoad>(&piece.operation->what);
  if (load == nullptr || load->address.bytes < sizeof(u32)) return call;
  const ScalarAddress& rule = load->address;
  source().include(kBuffers);
  return fmt::format(
      "if (!loadScalars<{0}>(wave, {1}, {{{2}, {3}, {4}, {5}, {0}, {6}}}, s + {7})) [[unlikely]] {8}",
      rule.bytes, piece.at->site, rule.immediate, rule.base, rule.offset, rule.offsetShift, rule.buffer,
      load->result, call);
}

// With all lanes active, a fixed map is one shuffle. The interpreter shows which, on the lanes' numbers.
std::string FunctionWriter::shuffle(const op::Gather& gather) const {
  const auto wave = std::make_unique_for_overwrite<Wave>();
  wave->size = translation_.waveSize();
  wave->allLanes = ~u64{0} >> (kMaxLanes - wave->size);
  wave->write64(isa::kExec, wave->allLanes);
  std::iota(wave->file + gather.rows.source, wave->file + gather.rows.source + kRow, 1);
  gather(*wave, *gather.map);
  source().include(kChunks);
  return fmt::format("shuffle<{}>(s + {}, s + {});\ns[{}] = {:#x};\ns[{}] = {:#x};\n",
                     fmt::join(std::span(wave->file + gather.rows.result, wave->size), ", "),
                     gather.rows.result, gather.rows.source, gather.mask, wave->file[gather.mask],
                     gather.mask + 1, wave->file[gather.mask + 1]);
}

std::string FunctionWriter::gangAccess(Piece piece) {
  const std::size_t call = addCall(*piece.operation);
  const auto [transfer, header, addresses] =
      std::visit([](const auto& what) { return moveOf(what); }, piece.operation->what);
  if (transfer == nullptr || transfer->direction == isa::Direction::Atomic ||
      transfer->mover != plainMover(transfer->direction, transfer->bytes))
    return fmt::format("run(wave, calls[{}]);\n", call);
  source().include(header);
  return fmt::format("moveForGang<{}, {}>(wave, {{{}, {}, {}}}, {}, calls[{}]);\n",
                     transfer->direction == isa::Direction::Store, transfer->bytes, transfer->data,
                     transfer->mask, transfer->site, addresses, call);
}

bool FunctionWriter::loadsEarly(const op::LdsAccess& access) const {
  return tuned() && access.transfer.direction == isa::Direction::Load &&
         access.transfer.bytes >= sizeof(u32) && hasPlainAddresses(access);
}

// The first load of a group makes them all. Its table is written when the loop closes.
BlockWriter::EarlyLoad FunctionWriter::loadEarly(const op::LdsAccess& access, const Operation& operation,
                                                 const std::string& mask) {
  source().include(kLds);
  readsEarlierValue(access.offsets);
  const unsigned dwords = access.transfer.bytes / sizeof(u32);
  EarlyLoad load;
  LoadGroup& group = groups_[{access.offsets, dwords, mask}];
  if (group.count++ == 0) {
    group.name = fmt::format("loads{}", groupsNamed_++);
    load.before =
        fmt::format("stage<{}>(staged, wave, s + {}, {}, calls);\n", dwords, access.offsets, group.name);
  }
  group.highest = std::max(group.highest, access.immediate);
  group.entries += fmt::format("{{{}, {}, {}, {}}}, ", access.immediate, staged_, addCall(operation),
                               access.transfer.data);
  while (load.dwords.size() < dwords) load.dwords.push_back(fmt::format("staged[{}][i]", staged_++));
  return load;
}

bool FunctionWriter::loopIsFull() const {
  return (staged_ + 4) * sizeof(u32) * translation_.waveSize() > kStagedBytes;
}

void FunctionWriter::loopClosed() {
  mostStaged_ = std::max(mostStaged_, std::exchange(staged_, 0));
  for (const auto& [key, group] : std::exchange(groups_, {})) {
    tables_ += fmt::format(
        "static constexpr StagedLoad {0}List[] = {{{1}}};\n"
        "static constexpr StagedLoads {0}{{{0}List, {0}List + {2}, {3}}};\n",
        group.name, group.entries, group.count, group.highest);
  }
}

}  // namespace gcnkit::emu::native
