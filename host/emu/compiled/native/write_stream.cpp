#include <fmt/format.h>

#include <algorithm>

#include "emu/compiled/native/host_writer.h"
#include "emu/compiled/native/stream.h"
#include "emu/compiled/native/uses.h"

namespace gcnkit::emu::native {
namespace {

// Writes one piece at a time for the three lanes, on copies of the registers.
class SampleWriter : public BlockWriter {
 public:
  using BlockWriter::BlockWriter;

  std::string row(Slot slot) {
    rows.insert(slot);
    return fmt::format("r{}", slot / kRow);
  }

  std::set<Slot> rows;

 private:
  std::string rowToRead(Slot slot) override { return row(slot) + "[i]"; }
  std::string rowToWrite(Slot slot) override { return rowToRead(slot); }
  std::string loopPragma(unsigned) override { return "unroll"; }
  std::string changeFloatMode(HostFloatMode, const LoweredInstruction&) override { return {}; }
  std::string other(const Operation&, const LoweredInstruction&) override { return {}; }
};

// The body of a function that says whether the gang can stream, and tells `stream` where.
std::string writeTest(Source& source, unsigned waveSize, std::span<const Piece> pieces,
                      const Stream& stream) {
  SampleWriter writer(source, waveSize);
  std::string text;
  for (const Slot slot : stream.inputs) {
    if (isRow(slot)) text += fmt::format("stream.sample({}, s + {});\n", writer.row(slot), slot);
  }
  text += "{\nSampleScalars s;\n__builtin_memcpy(s, fileOf(wave), sizeof s);\n";
  for (unsigned access = 0; const std::size_t index : stream.sampled) {
    // The copy is of no instruction, so its temporaries are kept.
    const Operation operation = *pieces[index].operation;
    const Piece piece{&operation, pieces[index].at};
    if (const std::optional<Move> move = moveOf(operation)) {
      source.include(move->header);
      const Slot low = move->addressSlots[0];
      text += fmt::format("stream.place<{}, {}, {}>(wave, {}, {}, s, {}, {});\n", access++, move->stores(),
                          move->transfer->bytes, move->transfer->site, move->addresses, writer.row(low),
                          isAnyOf<op::WideAccess>(operation) ? writer.row(low + kRow) : "nullptr");
      continue;
    }
    text += writer.write({&piece, 1}, true);
    const Uses uses = usesOf(operation, waveSize).value_or(Uses{});
    for (const Slot slot : uses.written) {
      if (isRow(slot)) text += fmt::format("stream.expectEven({});\n", writer.row(slot));
    }
  }
  std::string rows;
  for (const Slot slot : writer.rows) rows += fmt::format("Samples r{};\n", slot / kRow);
  return fmt::format(
      "using Flags = SampleFlags;\nconstexpr Index kOwnLanes = 3;\n{}{}}}\nreturn stream.isSound();\n", rows,
      text);
}

// Special registers are read without being named.
bool isSpecial(Slot slot) { return slot > isa::kVcc + 1 && slot < isa::kScalarRegisters; }

// Those that remain when accesses have no addresses.
std::vector<Piece> piecesThatMatter(std::span<const Piece> pieces, unsigned waveSize, std::set<Slot> live) {
  const auto narrows = [&](Piece piece) {
    return usesOf(*piece.operation, waveSize).value_or(Uses{}).writesExec();
  };
  const std::size_t full = std::ranges::find_if(pieces, narrows) - pieces.begin();
  std::vector<Piece> kept;
  for (std::size_t index = pieces.size(); index-- > 0;) {
    const Uses uses = usesOf(*pieces[index].operation, waveSize).value_or(Uses{});
    const std::optional<Move> move = moveOf(*pieces[index].operation);
    if (!move &&
        std::ranges::none_of(uses.written, [&](Slot slot) { return live.contains(slot) || isSpecial(slot); }))
      continue;
    kept.push_back(pieces[index]);
    const bool allLanes = uses.mask == kAllLanesSlot || (uses.mask == isa::kExec && index <= full);
    for (const Slot slot : uses.written) {
      if (allLanes || !isRow(slot)) live.erase(slot);
    }
    live.insert(uses.read.begin() + (move ? std::ssize(move->addressSlots) : 0), uses.read.end());
    live.insert({uses.mask, static_cast<Slot>(uses.mask + 1)});
  }
  std::ranges::reverse(kept);
  return kept;
}

class StreamWriter : public HostWriter {
 public:
  StreamWriter(Source& source, unsigned waveSize, const std::set<Slot>* needed)
      : HostWriter(source, waveSize, Effort::Tuned) {
    if (needed != nullptr) stored_ = *needed;
  }

  std::string forGang(std::span<const Piece> pieces) {
    const HostFloatMode mode = floatModeOf(pieces);
    write(pieces, true, mode);  // to learn which rows pass from one of its loops to another
    accesses = 0;
    return inFloatMode(mode, fmt::format("for (Wave* const wave : gang) {{\nu32* const s = fileOf(wave);\n"
                                         "const u32* const rows = s;\n{}stream.advance();\n}}\n",
                                         write(pieces, true, mode)));
  }

  unsigned accesses = 0;

 private:
  void readsEarlierValue(Slot row) override {
    if (stored_) stored_->insert(row);
  }
  bool isStored(Slot row) const override { return !stored_ || row < kVgprRows || stored_->contains(row); }
  std::string other(const Operation&, const LoweredInstruction&) override { return {}; }

  bool addToLoop(const Operation& operation) override {
    const std::optional<Move> move = moveOf(operation);
    if (!move) return false;
    const Transfer& transfer = *move->transfer;
    const std::string place = define("auto", fmt::format("stream.places[{}].bytes", accesses++), false);
    for (unsigned dword = 0; dword * sizeof(u32) < transfer.bytes; ++dword) {
      const Slot row = transfer.data + dword * kRow;
      const std::string part = fmt::format("partOf<{}>({}, i, {})", transfer.bytes, place, dword);
      if (move->stores()) {
        addInLoop(fmt::format("{} = {};\n", part, read(row, {})));
      } else {
        assign(row, define("u32", part), {});
      }
    }
    return true;
  }

  std::optional<std::set<Slot>> stored_;
};

}  // namespace

std::string writeStream(Source& source, unsigned waveSize, std::span<const Piece> pieces,
                        const Stream& stream, const std::set<Slot>* needed) {
  source.include("emu/compiled/embedded/native_stream.inc");
  StreamWriter writer(source, waveSize, needed);
  const std::string body = needed != nullptr ? writer.forGang(piecesThatMatter(pieces, waveSize, *needed))
                                             : writer.forGang(pieces);
  return fmt::format("if (Stream<{}> stream; stream.start<{}>(wave) && [&] {{\n{}}}()) {{\n{}}}",
                     writer.accesses, fmt::join(stream.inputs, ", "),
                     writeTest(source, waveSize, pieces, stream), body);
}

}  // namespace gcnkit::emu::native
