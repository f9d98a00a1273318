#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "emu/compiled/native/function_writer.h"

// Tuned code's ways round the interpreter's steps.
namespace gcnkit::emu::native {
namespace {

// Of all the lanes of a stretch's LDS loads. Half are mostly staged, and should stay in the CPU's first
// cache.
constexpr unsigned kMostLoadedBytes = 32 << 10;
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
  const auto* gather = std::get_if<op::Gather>(&piece.operation->what);
  return isAnyOf<op::Lanes, op::ScalarAlu, op::Broadcast, op::ScalarLoad>(*piece.operation) ||
         loadsEarly(*piece.operation) || (gather != nullptr && gather->map != nullptr) ||
         isNeedlessFence(piece);
}

// One starts at each gather, which has to wait for its source, and where an address in LDS is new or too much
// has been loaded.
std::size_t FunctionWriter::lengthOfStretch(std::span<const Piece> pieces) const {
  unsigned loaded = 0;
  std::set<Slot> written;
  const auto writes = [&](Slot first, unsigned rows) {
    for (unsigned row = 0; row < rows; ++row) written.insert(first + row * kRow);
  };
  for (std::size_t length = 0; length < pieces.size(); ++length) {
    const auto& what = pieces[length].operation->what;
    const auto* access = std::get_if<op::LdsAccess>(&what);
    if (!isInStretch(pieces[length]) || (length != 0 && std::holds_alternative<op::Gather>(what)) ||
        (access != nullptr && written.contains(access->offsets)))
      return length;
    if (access != nullptr) {
      if ((loaded += access->transfer.bytes * translation_.waveSize()) > kMostLoadedBytes) return length;
      writes(access->transfer.data, access->transfer.bytes / sizeof(u32));
    }
    if (const auto* lanes = std::get_if<op::Lanes>(&what))
      writes(lanes->operands.result, lanes->operands.resultRows);
  }
  return pieces.size();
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

bool FunctionWriter::loadsEarly(const Operation& operation) const {
  const auto* access = std::get_if<op::LdsAccess>(&operation.what);
  return plan_.ldsPatterns->contains(&operation) && access->transfer.direction == isa::Direction::Load &&
         access->transfer.bytes >= sizeof(u32) && hasPlainAddresses(*access);
}

BlockWriter::EarlyLoad FunctionWriter::loadEarly(const op::LdsAccess& access, const Operation& operation,
                                                 const std::string& mask) {
  source().include(kLds);
  readsEarlierValue(access.offsets);
  const TileLoads::Load load{access, plan_.ldsPatterns->at(&operation)};
  return readsBroadcasts_ && load.pattern.broadcast ? tileLoads_.read(load)
                                                    : tileLoads_.stage(load, mask, addCall(operation));
}

}  // namespace gcnkit::emu::native
