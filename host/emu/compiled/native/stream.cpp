#include "emu/compiled/native/stream.h"

#include <fmt/format.h>

#include <algorithm>

#include "emu/compiled/functions.h"
#include "emu/compiled/native/host_writer.h"
#include "emu/compiled/native/uses.h"

namespace gcnkit::emu::native {
namespace {

// Past this many operations on lanes, the addresses are too small a part to pay for another copy.
constexpr unsigned kLongestStream = 128;

// If each source rises evenly from lane to lane, so does the result, unless it wraps or is rounded. Either
// would show in the first, second and last lanes. Of the two sources in `factors`, only one may vary, and a
// shift's count is named twice.
struct Linear {
  std::string_view name;
  std::optional<std::pair<unsigned, unsigned>> factors;
};
// clang-format off
constexpr Linear kLinear[] = {
    {"copy", {}}, {"v_mov_b32", {}}, {"v_mov_b64", {}}, {"v_add_u32", {}}, {"v_add3_u32", {}}, {"v_add_co_u32", {}},
    {"v_addc_co_u32", {}}, {"v_sub_u32", {}}, {"v_subrev_u32", {}},
    {"v_lshlrev_b32", {{0, 0}}}, {"v_lshlrev_b64", {{0, 0}}}, {"v_ashrrev_i32", {{0, 0}}},
    {"v_lshl_add_u32", {{1, 1}}}, {"v_lshl_add_u64", {{1, 1}}}, {"v_add_lshl_u32", {{2, 2}}},
    {"v_mul_lo_u32", {{0, 1}}}, {"v_mad_u64_u32", {{0, 1}}}, {"v_mad_i64_i32", {{0, 1}}},
};
// clang-format on

// What a slot holds, as far as the stream has come. A lane mask is Carry, or else Other.
struct Value {
  enum Kind : u8 { Uniform, Rising, Carry, Other } kind = Uniform;
  std::set<std::size_t> pieces;
  std::set<Slot> inputs;

  void take(const Value& from) {
    kind = std::max(kind, from.kind);
    pieces.insert(from.pieces.begin(), from.pieces.end());
    inputs.insert(from.inputs.begin(), from.inputs.end());
  }
};

class Values {
 public:
  Value at(Slot slot) const {
    if (const auto found = values_.find(slot); found != values_.end()) return found->second;
    if (slot >= kZeroSlot && slot < kDiscardSlot) return {};
    return {isRow(slot) ? Value::Rising : Value::Uniform, {}, {slot}};
  }

  Value of(const std::vector<Slot>& slots) const {
    Value all;
    for (const Slot slot : slots) all.take(at(slot));
    return all;
  }

  void follow(std::size_t index, const Operation& operation, const Uses& uses) {
    Value result = of(uses.read);
    result.pieces.insert(index);
    const auto* lanes = std::get_if<op::Lanes>(&operation.what);
    if (lanes != nullptr) {
      const bool known = result.kind != Value::Other && isLinear(lanes->operands, *functionOf(operation)) &&
                         std::ranges::all_of(uses.read, [&](Slot slot) {
                           return isRow(slot) || at(slot).kind == Value::Carry;
                         });
      result.kind = known ? std::min(result.kind, Value::Rising) : Value::Other;
    } else if (result.kind != Value::Uniform || !isAnyOf<op::ScalarAlu, op::Broadcast>(operation)) {
      result.kind = Value::Other;
    }
    for (const Slot slot : uses.written) {
      values_[slot] = result;
      if (lanes != nullptr && !isRow(slot)) values_[slot].kind = std::max(result.kind, Value::Carry);
    }
  }

 private:
  bool isLinear(const LaneOperands& operands, const isa::Definition& function) const {
    const auto* linear = std::ranges::find(kLinear, function.name, &Linear::name);
    if (linear == std::end(kLinear) || (operands.mask != isa::kExec && operands.mask != kAllLanesSlot))
      return false;
    for (unsigned index = 0; index < function.signature.count; ++index) {
      const isa::Role role = function.signature.parameters[index].role;
      const Slot slot = operands.arguments[index].slot;
      if (role == isa::Role::Clamp && slot != 0) return false;
    }
    const auto varies = [&](unsigned index) {
      return at(operands.arguments[index].slot).kind != Value::Uniform;
    };
    return !linear->factors || !varies(linear->factors->first) || !varies(linear->factors->second);
  }

  std::map<Slot, Value> values_;
};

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
    const Uses uses = usesOf(operation, waveSize).value();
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
  const auto narrows = [&](Piece piece) { return usesOf(*piece.operation, waveSize).value().writesExec(); };
  const std::size_t full = std::ranges::find_if(pieces, narrows) - pieces.begin();
  std::vector<Piece> kept;
  for (std::size_t index = pieces.size(); index-- > 0;) {
    const Uses uses = usesOf(*pieces[index].operation, waveSize).value();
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

std::optional<Stream> findStream(std::span<const Piece> pieces, unsigned waveSize, const Guesses& guesses) {
  Values values;
  Value addresses;
  bool fullExec = true;
  std::size_t length = 0;
  std::size_t whole = 0;  // pieces up to the end of an instruction
  for (unsigned onLanes = 0; length < pieces.size() && onLanes < kLongestStream;) {
    const Operation& operation = *pieces[length].operation;
    const std::optional<Uses> uses = usesOf(operation, waveSize);
    if (!uses) break;
    if (const std::optional<Move> move = moveOf(operation)) {
      const Value address = values.of(move->addressSlots);
      if (!fullExec || uses->mask != isa::kExec || address.kind != Value::Rising ||
          !guesses.consecutive.contains(&operation))
        break;
      addresses.take(address);
      addresses.pieces.insert(length);
    }
    values.follow(length, operation, *uses);
    fullExec &= !uses->writesExec();
    onLanes += isAnyOf<op::Lanes>(operation);
    if (&operation == &pieces[length++].at->operations.back()) whole = length;
  }
  if (addresses.pieces.empty() || *addresses.pieces.rbegin() >= whole) return {};
  return Stream{whole, addresses.pieces, addresses.inputs};
}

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
