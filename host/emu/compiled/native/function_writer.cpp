#include "emu/compiled/native/function_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "emu/compiled/cache.h"
#include "emu/compiled/native/loop_shape.h"

namespace gcnkit::emu::native {
namespace {

constexpr unsigned kHostRegisters = kHostLanes == 16 ? 32 : 16;

// Such a loop cannot see other waves, so it need not take turns with them.
bool repeatsInRegisters(const TranslatedBlock& block) {
  return block.repeats() && std::ranges::all_of(block.pieces(), [](Piece piece) {
           using namespace op;
           return isAnyOf<Lanes, ScalarAlu, Broadcast, ReadLane, WriteLane, Gather, Branch>(*piece.operation);
         });
}

// That of the last float operation which does not use the default.
HostFloatMode floatModeOf(std::span<const Piece> pieces) {
  HostFloatMode mode;
  for (const Piece piece : pieces) {
    const auto* lanes = std::get_if<op::Lanes>(&piece.operation->what);
    if (lanes != nullptr && lanes->mode != HostFloatMode{}) mode = lanes->mode;
  }
  return mode;
}

std::string setting(HostFloatMode mode) { return fmt::format("setControlWord({});\n", controlWordOf(mode)); }

std::string inFloatMode(HostFloatMode mode, const std::string& text) {
  return mode == HostFloatMode{} ? text : setting(mode) + text + setting({});
}

std::string callText(std::size_t index) { return fmt::format("run(wave, calls[{}]);\n", index); }

}  // namespace

FunctionWriter::FunctionWriter(Source& source, const Translation& translation, const TranslatedBlock& block,
                               Plan plan)
    : BlockWriter(source, translation.waveSize()), translation_(translation), block_(block), plan_(plan) {}

WrittenBlock FunctionWriter::write() {
  const std::vector<Piece> all = block_.pieces();
  const std::span<const Piece> pieces(all.begin(), all.end() - 1);  // the exit is the interpreter's
  result_.serves = !tuned()                     ? Serves::Wave
                   : repeatsInRegisters(block_) ? Serves::RepeatingWave
                                                : Serves::Gang;
  const std::string text = result_.serves == Serves::Wave   ? BlockWriter::write(pieces, false)
                           : result_.serves == Serves::Gang ? forGang(pieces)
                                                            : repeating(pieces);
  result_.function =
      named("extern \"C\" EXPORTED u32", "block",
            fmt::format("(Wave* wave, Calls calls) {{\nu32* const s = fileOf(wave);\nu32 passes = 0;\n"
                        "{}return passes;\n}}\n",
                        text));
  return std::move(result_);
}

NamedText FunctionWriter::named(std::string_view head, std::string_view kind, std::string_view rest) const {
  std::string name = fmt::format("{}{}_{}", kind, translation_.waveSize(), hashOf({rest}));
  return {name, fmt::format("{} {}{}", head, name, rest)};
}

// The waves take each stretch of arithmetic and each access in turn, so the CPU has the others to work on
// while one waits.
std::string FunctionWriter::forGang(std::span<const Piece> pieces) {
  std::string text = "const Gang gang{wave};\n";
  while (!pieces.empty()) {
    if (!isInStretch(pieces.front())) {
      readsOperands(*pieces.front().at->instruction);
      text += gangAccess(pieces.front());
      pieces = pieces.subspan(1);
      continue;
    }
    const std::span<const Piece> stretch = pieces.first(lengthOfStretch(pieces));
    pieces = pieces.subspan(stretch.size());
    const HostFloatMode mode = floatModeOf(stretch);
    const std::string body =
        byExec(stretch, [&](bool full) { return BlockWriter::write(stretch, full, mode); });
    text += inFloatMode(
        mode, fmt::format("{{\n{}for (Wave* const wave : gang) {{\nu32* const s = fileOf(wave);\n{}}}\n}}\n",
                          std::exchange(tileLoads_, {}).declarations(), body));
  }
  return text;
}

// The block's exit tests the branch again after the last pass.
std::string FunctionWriter::repeating(std::span<const Piece> pieces) {
  const HostFloatMode mode = floatModeOf(pieces);
  const std::string loop = byExec(pieces, [&](bool full) {
    const std::string pass = BlockWriter::write(pieces, full, mode);
    return fmt::format("#pragma nounroll\ndo {{\n{}}} while ({} && {} && passes < most && ++passes);\n", pass,
                       isTaken(std::get<op::Branch>(block_.exit().what)), full ? hasFullExec() : "true");
  });
  return fmt::format("const i64 most = fieldOf<i64>(wave, kFuelOffset) / {};\n{}", block_.instructions,
                     inFloatMode(mode, loop));
}

std::string FunctionWriter::byExec(std::span<const Piece> pieces,
                                   const std::function<std::string(bool)>& write) {
  const std::string partial = "const u32* const rows = hiddenRows(s);\n" + write(false);
  const bool hasLanes = std::ranges::any_of(
      pieces, [](Piece piece) { return isAnyOf<op::Lanes, op::LdsAccess>(*piece.operation); });
  if (!plan_.copiedForFullExec || !hasLanes) return partial;
  readsBroadcasts_ = true;
  const std::string full = write(true);
  readsBroadcasts_ = false;
  const std::string test = hasFullExec() + tileLoads_.takeConditions();
  return fmt::format("if ({}) [[likely]] {{\nconst u32* const rows = s;\n{}}} else {{\n{}}}\n", test, full,
                     partial);
}

std::string FunctionWriter::hasFullExec() const {
  return fmt::format("isFull(Mask{{s[{}], s[{}]}})", isa::kExec, isa::kExec + 1);
}

std::string FunctionWriter::rowToRead(Slot row) { return fmt::format("rows[{} + i]", row); }

std::string FunctionWriter::rowToWrite(Slot row) { return fmt::format("s[{} + i]", row); }

bool FunctionWriter::isStored(Slot row) const {
  return plan_.keptRows == nullptr || row < kVgprRows || plan_.keptRows->contains(row);
}

// Several vectors at once hide the latency of a chain, as long as they all fit in registers.
std::string FunctionWriter::loopPragma(unsigned values) {
  const unsigned most = tuned() ? std::min(translation_.waveSize() / kHostLanes, 4U) : 1;
  return fmt::format(
      "clang loop vectorize(assume_safety) vectorize_width({}) interleave_count({}) unroll(disable)",
      kHostLanes, std::clamp(std::bit_floor(kHostRegisters / (values + 2)), 1U, most));
}

// Loops cost most of a compile, and many differ only in their registers.
std::string FunctionWriter::placeLoop(std::string loop) {
  if (tuned()) return loop;
  const LoopShape shape = shapeOf(loop);
  const NamedText& shared = result_.loops.emplace_back(
      named("[[gnu::noinline]] static void", "loop",
            fmt::format("(u32* s{}) {{\nconst u32* const rows = hiddenRows(s);\n{}}}\n", shape.parameters,
                        shape.text)));
  return fmt::format("{}(s{});\n", shared.name, shape.arguments);
}

std::string FunctionWriter::changeFloatMode(HostFloatMode mode, const LoweredInstruction&) {
  return setting(mode);
}

std::string FunctionWriter::other(const Operation& operation, const LoweredInstruction& at) {
  readsOperands(*at.instruction);
  if (tuned()) return inStretch({&operation, &at});
  if (result_.calls.empty() || !endsWithLine(callText(result_.calls.size() - 1)))
    return callText(addCall(operation));
  result_.calls.back().push_back(operation.step);
  return {};
}

void FunctionWriter::readsOperands(const isa::Instruction& instruction) {
  for (const isa::Operand& operand : instruction.operands) {
    const Slot first = operand.kind == isa::OperandKind::Agpr ? kAgprRows : kVgprRows;
    for (unsigned index = 0; operand.isVector() && index < operand.count; ++index)
      readsEarlierValue(first + (operand.index + index) * kRow);
  }
  if (instruction.second) readsOperands(*instruction.second);
}

std::size_t FunctionWriter::addCall(const Operation& operation) {
  result_.calls.push_back({operation.step});
  return result_.calls.size() - 1;
}

}  // namespace gcnkit::emu::native
