#include "emu/compiled/native/function_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "emu/compiled/cache.h"
#include "emu/compiled/native/loop_text.h"
#include "emu/compiled/native/stream.h"
#include "emu/compiled/native/uses.h"

namespace gcnkit::emu::native {
namespace {

// Such a loop cannot see other waves, so it need not take turns with them.
bool repeatsInRegisters(const TranslatedBlock& block) {
  return block.repeats() && std::ranges::all_of(block.pieces(), [](Piece piece) {
           using namespace op;
           return isAnyOf<Lanes, ScalarAlu, Broadcast, ReadLane, WriteLane, Gather, Branch>(*piece.operation);
         });
}

std::string callText(std::size_t index) { return fmt::format("run(wave, calls[{}]);\n", index); }

}  // namespace

FunctionWriter::FunctionWriter(Source& source, const Translation& translation, const TranslatedBlock& block,
                               Plan plan)
    : HostWriter(source, translation.waveSize(), plan.effort),
      translation_(translation),
      block_(block),
      plan_(std::move(plan)) {}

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

std::string FunctionWriter::forGang(std::span<const Piece> pieces) {
  const unsigned waveSize = translation_.waveSize();
  std::string text = "const Gang gang{wave};\n";
  for (std::size_t start = 0; plan_.mayStream && start < pieces.size();) {
    const std::optional<Stream> stream = findStream(pieces.subspan(start), waveSize, *plan_.guesses);
    if (!stream) {
      // The next try is after an operation that is not arithmetic.
      const auto last = std::find_if(pieces.begin() + start, pieces.end(), [](Piece piece) {
        return !isAnyOf<op::Lanes, op::ScalarAlu, op::Broadcast>(*piece.operation);
      });
      start = last - pieces.begin() + 1;
      continue;
    }
    const std::span<const Piece> streamed = pieces.subspan(start, stream->length);
    text += inTurns(pieces.first(start));
    pieces = pieces.subspan(std::exchange(start, 0) + stream->length);
    std::set<Slot> needed = slotsNeededBy({pieces.data(), pieces.size() + 1}, waveSize);  // with the exit
    if (plan_.neededLater) needed.insert(plan_.neededLater->begin(), plan_.neededLater->end());
    text += writeStream(source(), waveSize, streamed, *stream, plan_.neededLater ? &needed : nullptr);
    text += fmt::format(" else {{\n{}}}\n", inTurns(streamed));
  }
  return text + inTurns(pieces);
}

// The waves take each stretch of arithmetic and each access in turn, so the CPU has the others to work on
// while one waits.
std::string FunctionWriter::inTurns(std::span<const Piece> pieces) {
  std::string text;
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
  std::string partial = "const u32* const rows = hiddenRows(s);\n" + write(false);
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

bool FunctionWriter::isStored(Slot row) const {
  return plan_.keptRows == nullptr || row < kVgprRows || plan_.keptRows->contains(row);
}

// Loops cost most of a compile, and many differ only in their registers.
std::string FunctionWriter::placeLoop(std::string loop) {
  if (tuned()) return inOrderOfResults(loop, hostRegisters() - 4);
  const LoopShape shape = shapeOf(loop);
  const NamedText& shared = result_.loops.emplace_back(
      named("[[gnu::noinline]] static void", "loop",
            fmt::format("(u32* s{}) {{\nconst u32* const rows = hiddenRows(s);\n{}}}\n", shape.parameters,
                        shape.text)));
  return fmt::format("{}(s{});\n", shared.name, shape.arguments);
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
  for (const Slot row : rowsNamedBy(instruction)) readsEarlierValue(row);
}

std::size_t FunctionWriter::addCall(const Operation& operation) {
  result_.calls.push_back({operation.step});
  return result_.calls.size() - 1;
}

}  // namespace gcnkit::emu::native
