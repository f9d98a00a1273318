#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "emu/compiled/functions.h"
#include "emu/compiled/native/function_writer.h"
#include "emu/compiled/native/uses.h"

// Tuned code's ways round the interpreter's steps.
namespace gcnkit::emu::native {
namespace {

// Of all the lanes of a stretch's LDS loads. Half are mostly staged, and should stay in the CPU's first
// cache.
constexpr unsigned kMostLoadedBytes = 32 << 10;
constexpr std::string_view kChunks = "emu/compiled/embedded/native_chunks.inc";
constexpr std::string_view kBuffers = "emu/compiled/embedded/native_buffers.inc";
constexpr std::string_view kLds = "emu/compiled/embedded/native_lds.inc";

// This cache serves one workgroup, and that is on one thread.
bool isNeedlessFence(Piece piece) { return piece.at->instruction->mnemonic == "buffer_gl0_inv"; }

}  // namespace

bool FunctionWriter::isInStretch(Piece piece) const {
  const auto* gather = std::get_if<op::Gather>(&piece.operation->what);
  return functionOf(*piece.operation) != nullptr ||
         isAnyOf<op::Broadcast, op::ScalarLoad>(*piece.operation) || isTileLoad(*piece.operation) ||
         (gather != nullptr && gather->map != nullptr) || isNeedlessFence(piece);
}

// One starts at each gather, which has to wait for its source, and where an address in LDS is new or too much
// has been loaded.
std::size_t FunctionWriter::lengthOfStretch(std::span<const Piece> pieces) const {
  const unsigned waveSize = translation_.waveSize();
  unsigned loaded = 0;
  std::set<Slot> written;
  for (std::size_t length = 0; length < pieces.size(); ++length) {
    const auto& what = pieces[length].operation->what;
    const auto* access = std::get_if<op::LdsAccess>(&what);
    if (!isInStretch(pieces[length]) || (length != 0 && std::holds_alternative<op::Gather>(what)) ||
        (access != nullptr && written.contains(access->offsets)))
      return length;
    if (access != nullptr) loaded += access->transfer.bytes * waveSize;
    if (loaded > kMostLoadedBytes) return length;
    if (const std::optional<Uses> uses = usesOf(*pieces[length].operation, waveSize))
      written.insert(uses->written.begin(), uses->written.end());
  }
  return pieces.size();
}

std::string FunctionWriter::inStretch(Piece piece) {
  if (isNeedlessFence(piece)) return {};
  const auto* gather = std::get_if<op::Gather>(&piece.operation->what);
  if (gather != nullptr && gather->map != nullptr && hasAllLanes(isa::kExec)) return shuffle(*gather);

  std::string call = fmt::format("runAlone(wave, calls[{}]);\n", addCall(*piece.operation));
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
  const std::optional<Move> move = moveOf(*piece.operation);
  if (!move) return fmt::format("run(wave, calls[{}]);\n", call);
  source().include(move->header);
  const Transfer& transfer = *move->transfer;
  return fmt::format("moveForGang<{}, {}>(wave, {{{}, {}, {}}}, {}, calls[{}]);\n", move->stores(),
                     transfer.bytes, transfer.data, transfer.mask, transfer.site, move->addresses, call);
}

bool FunctionWriter::isTileLoad(const Operation& operation) const {
  const std::optional<Move> move =
      plan_.guesses->ldsPatterns.contains(&operation) ? moveOf(operation) : std::nullopt;
  return move && !move->stores() && move->transfer->bytes >= sizeof(u32);
}

bool FunctionWriter::addToLoop(const Operation& operation) {
  if (!isTileLoad(operation)) return false;
  source().include(kLds);
  const TileLoads::Load load{std::get<op::LdsAccess>(operation.what),
                             plan_.guesses->ldsPatterns.at(&operation)};
  const Transfer& transfer = load.access.transfer;
  readsEarlierValue(load.access.offsets);
  needScalars(transfer.mask, translation_.waveSize() / 32);
  const std::string mask = laneMask(transfer.mask);
  const TileLoads::Written written = readsBroadcasts_ && load.pattern.broadcast
                                         ? tileLoads_.read(load)
                                         : tileLoads_.stage(load, mask, addCall(operation));
  addBeforeLoop(written.before);
  for (Slot row = transfer.data; const std::string& dword : written.dwords)
    assignLoad(std::exchange(row, row + kRow), dword, mask);
  return true;
}

}  // namespace gcnkit::emu::native
