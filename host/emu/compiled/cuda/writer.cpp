#include "emu/compiled/cuda/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "emu/compiled/embedded/cuda_launch.h"
#include "emu/dispatch.h"
#include "isa/effects.h"

namespace gcnkit::emu {
namespace {

static_assert(compiled::kEntryScalars == isa::kScalarRegisters);

// These take as long as so many instructions, and must not put off the end of an endless loop.
constexpr unsigned kCostOfWaiting = 64;
constexpr unsigned kCostOfMemory = 8;

std::string labelOf(CodePoint point) { return fmt::format("at{:x}_{:x}", point.address, point.mode); }

// Turns each s[12] into s12. NVIDIA's compiler takes quadratic time to split an array into its elements.
std::string withScalarsApart(std::string_view text) {
  std::string changed;
  for (std::size_t at = 0; (at = text.find("s[")) != text.npos; text.remove_prefix(at)) {
    const bool named = at == 0 || std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0;
    const std::size_t end = text.find(']', at);
    changed += text.substr(0, at + (named ? 1 : 2));
    if (named) changed += text.substr(at + 2, end - at - 2);
    at = named ? end + 1 : at + 2;
  }
  return changed += text;
}

}  // namespace

CudaSource cudaSourceOf(const Dispatch& dispatch, unsigned threads, const Discoveries& discoveries) {
  Setting setting = dispatch.program.settingFor(dispatch.entryMode);
  setting.hostFlushes = false;
  const Translation translation(dispatch.object, dispatch.kernel, setting, dispatch.entry->address,
                                discoveries.jumpTargets, discoveries.modes);
  Source source;
  return CudaWriter(source, dispatch, translation).writeKernel(threads);
}

CudaWriter::CudaWriter(Source& source, const Dispatch& dispatch, const Translation& translation)
    : BlockWriter(source, translation.waveSize()), dispatch_(dispatch), translation_(translation) {
  for (const TranslatedBlock& block : translation.blocks()) survey(block);
}

void CudaWriter::survey(const TranslatedBlock& block) {
  if (block.repeats()) innerLoops_.insert(block.start);
  for (const LoweredInstruction* lowered : block.code) {
    const isa::Instruction& instruction = *lowered->instruction;
    communicates_ |= waitsForOtherGroups(instruction);
    memoryInstructions_ += isa::findMemoryAccess(instruction) ? 1 : 0;
    for (const Operation& operation : lowered->operations) {
      readsClock_ |= std::holds_alternative<op::Clock>(operation.what);
      if (const auto* branch = std::get_if<op::Branch>(&operation.what))
        loops_.emplace_back(branch->target, instruction.address);
      if (const auto* jump = std::get_if<op::Goto>(&operation.what))
        loops_.emplace_back(jump->target, instruction.address);
    }
  }
  std::erase_if(loops_, [](const auto& loop) { return loop.first > loop.second; });
}

bool CudaWriter::writesExec(const isa::Instruction& instruction) const {
  return std::ranges::any_of(isa::effectsOf(instruction, dispatch_.target, translation_.waveSize()).writes,
                             [](const isa::Access& access) { return access.overlaps({isa::kExec, 2}); });
}

// An inner loop has a second copy, for when all lanes are active. Wherever that changes EXEC, it goes on in
// the first copy unless they still are.
std::string CudaWriter::blockText(const TranslatedBlock& block, bool fullExec) {
  blockStart_ = block.start;
  blockCost_ = block.instructions;
  streams_ = block.repeats() && std::ranges::any_of(block.code, [](const LoweredInstruction* lowered) {
               const auto access = isa::findMemoryAccess(*lowered->instruction);
               return access && access->direction != isa::Direction::Load && isShared(access->space);
             });
  const std::string label = labelOf(block.start);
  const std::vector<Piece> pieces = block.pieces();
  std::string body;
  for (std::size_t first = 0, end = 1; end <= pieces.size(); ++end) {
    const bool last = end == pieces.size();
    const LoweredInstruction* at = pieces[end - 1].at;
    if (!last && !(block.repeats() && pieces[end].at != at && writesExec(*at->instruction))) continue;
    body += fmt::format("{{\n{}}}\n", write(std::span(pieces).subspan(first, end - first), fullExec));
    first = end;
    if (last) break;
    body += fullExec ? fmt::format("if (!isFull({})) goto {}_{};\n", maskAt(isa::kExec), label, end)
                     : fmt::format("{}_{}:;\n", label, end);
  }
  return fmt::format("{}{}:\nfuel.left -= {};\n{}{}", label, fullExec ? "_full" : "", blockCost_,
                     readsClock_ ? fmt::format("ticks += {};\n", block.instructions) : "",
                     withScalarsApart(body));
}

CudaSource CudaWriter::writeKernel(unsigned threads) {
  if (!translation_.startsBlock(translation_.entry()))
    throw Untranslatable("its first instruction cannot run");
  source().include("emu/compiled/embedded/cuda_alu.inc");
  std::string blocks;
  for (const TranslatedBlock& block : translation_.blocks()) {
    blocks += blockText(block, false);
    if (innerLoops_.contains(block.start)) blocks += blockText(block, true);
  }
  source().append(fmt::format("namespace gcnkit::compiled {{\n{}{}goto {};\n{}}}\n}}\n", tableText_,
                              startOfKernel(threads), labelOf(translation_.entry()), blocks));

  const EntryLayout& layout = dispatch_.entryLayout;
  Source prelude;
  prelude.include("emu/compiled/embedded/cuda_prelude.inc");
  result_.text = fmt::format(
      "constexpr unsigned kWaveSize = {}, kGenerationNumber = {}, kScratchBytes = {}, kStagedBytes = {}, "
      "kWindows = {},\n"
      "kExec = {}, kSharedAperture = {}, kPrivateAperture = {};\n#define ENTRY_LAYOUT {{{}, {}, {{{}}}, {}, "
      "{}, {}, {}}}\n{}{}",
      translation_.waveSize(), static_cast<int>(dispatch_.target.generation), dispatch_.scratchBytes,
      result_.stagedBytes, result_.windows.size(), isa::kExec, kSharedAperture, kPrivateAperture,
      layout.userSgprs, layout.ttmp, fmt::join(layout.workgroupId, ", "), layout.workgroupInfo,
      layout.infoHasWaveIndex, layout.packedIds, layout.idDimensions, prelude.text(), source().text());
  return std::move(result_);
}

std::string CudaWriter::startOfKernel(unsigned threads) const {
  std::string text = fmt::format(
      "extern \"C\" __global__ void __launch_bounds__({}) kernel() {{\nu32 entry[kEntryScalars] = {{",
      threads);
  for (unsigned slot = 0; slot < isa::kScc; ++slot) text += fmt::format("launch.scalars[{}], ", slot);
  text += "};\nRow ids[3];\nWavePlace place;\nif (!startWave(entry, ids, place)) return;\n";
  for (unsigned slot = 0; slot < kTemporaryRows; ++slot)
    text += slot < isa::kScc ? fmt::format("u32 s{0} = entry[{0}];\n", slot)
                             : fmt::format("u32 s{} = 0;\n", slot);
  text += "Fuel fuel;\nMisses misses;\nbool signalled = false;\nu64 ticks = 0;\n";
  const unsigned idVgprs = dispatch_.entryLayout.idVgprs();
  std::string values;
  for (const Slot slot : rows_) {
    const unsigned vgpr = (slot - kVgprRows) / kRow;
    text += fmt::format("Row r{};\n", slot / kRow);
    values +=
        fmt::format("r{}[i] = {};\n", slot / kRow,
                    slot >= kVgprRows && vgpr < idVgprs ? fmt::format("ids[{}][i]", vgpr) : "emu::kJunk");
  }
  if (dispatch_.scratchBytes == 0) return text + eachLane(values);
  return text + "Scratch scratch[kOwnLanes];\n" +
         eachLane(values + "for (u32& dword : scratch[i].dwords) dword = emu::kJunk;\n");
}

std::string CudaWriter::row(Slot slot) {
  rows_.insert(slot);
  return fmt::format("r{}", slot / kRow);
}

std::string CudaWriter::words(Slot first, unsigned count) {
  std::string list;
  for (unsigned dword = 0; dword < count; ++dword) list += rowToRead(first + dword * kRow) + ", ";
  return fmt::format("Words<{}>{{{}}}", count, list);
}

std::string CudaWriter::assignRows(Slot first, unsigned count, std::string_view from) {
  std::string text;
  for (unsigned dword = 0; dword < count; ++dword)
    text += fmt::format("{} = {}.at[{}];\n", rowToWrite(first + dword * kRow), from, dword);
  return text;
}

std::string CudaWriter::assignScalars(Slot first, unsigned count, std::string_view value) {
  return fmt::format("s[{}] = {};\n", first, value) +
         (count == 2 ? fmt::format("s[{}] = ({}) >> 32;\n", first + 1, value) : "");
}

std::string CudaWriter::scalarPair(Scalar value) const {
  return fmt::format("pair({}, {})", scalarDword(value), scalarDword(value, 1));
}

std::string CudaWriter::eachLane(std::string_view body) {
  return fmt::format("#pragma unroll\nfor (Index i = 0; i < kOwnLanes; ++i) {{\n{}}}\n", body);
}

std::string CudaWriter::table(std::string_view type, std::string_view entries) {
  const auto [found, added] =
      tables_.try_emplace(fmt::format("{} {}", type, entries), fmt::format("kTable{}", tables_.size()));
  if (added) tableText_ += fmt::format("__device__ const {} {}[] = {{{}}};\n", type, found->second, entries);
  return found->second;
}

std::string CudaWriter::stop(std::string_view why, std::string_view detail) const {
  return fmt::format("return stop(Stop::{}, {:#x}, {});\n", why, at_->instruction->address, detail);
}

std::string CudaWriter::giveUp() {
  if (!result_.unsupported) result_.unsupported = at_->instruction->address;
  return stop("Unsupported");
}

// These are in cuda_alu.inc.
std::string CudaWriter::applierFor(const isa::Definition& function, HostFloatMode mode) {
  if (mode.rounding != isa::fp::Rounding::Nearest) {
    result_.roundsOtherwise = true;
    return fmt::format("Rounded<{}>::apply", static_cast<unsigned>(mode.rounding));
  }
  const isa::ValueType result = function.signature.result;
  if (result.number > isa::Number::Signed || result.dwords() != 1) return "apply";
  const auto named = [&](std::string_view part) {
    return function.name.find(part) != std::string_view::npos;
  };
  if (named("_mul_") || named("_mad_")) return "applyProduct";
  if (named("_min") || named("_max") || named("_med")) return "applyExtreme";
  return named("_sub") ? "applyDifference" : "apply";
}

std::string CudaWriter::other(const Operation& operation, const LoweredInstruction& at) {
  at_ = &at;
  operation_ = &operation;
  if (waitsForOtherGroups(*at.instruction)) blockCost_ += kCostOfWaiting;
  if (isa::findMemoryAccess(*at.instruction)) blockCost_ += kCostOfMemory;
  return std::visit([&](const auto& what) { return text(what); }, operation.what);
}

// Every loop has an edge that does not lead to a later block.
std::string CudaWriter::goTo(CodePoint point) const {
  if (!translation_.startsBlock(point))
    return fmt::format("return stop(Stop::Error, {:#x});\n", point.address);
  const std::string spend = fmt::format(
      "if (__builtin_expect(fuel.left < 0, false) && fuel.refuellingFails({:#x}, misses)) return;\n",
      at_->instruction->address);
  const std::string full = fmt::format("if (isFull({})) goto {}_full;\n", maskAt(isa::kExec), labelOf(point));
  return fmt::format("{{\n{}{}goto {};\n}}\n", point <= blockStart_ ? spend : "",
                     innerLoops_.contains(point) ? full : "", labelOf(point));
}

std::string CudaWriter::text(const op::WavePlace& place) {
  return fmt::format("s[{}] = place.index;\ns[{}] = place.waves > 1;\n", place.result, place.result + 1);
}

// A tick is an instruction of this wave.
std::string CudaWriter::text(const op::Clock& clock) { return assignScalars(clock.result, 2, "ticks"); }

std::string CudaWriter::text(const op::FailIfSet& test) {
  return fmt::format("if ((s[{}] & {:#x}) != 0) {}", test.tested, test.bits, stop("Error"));
}

std::string CudaWriter::text(const op::Sleep&) {
  blockCost_ += kCostOfWaiting;
  return goTo(at_->next());
}

std::string CudaWriter::text(const op::Fence&) { return "__threadfence();\n"; }

std::string CudaWriter::text(const op::Signal&) { return "signalled = true;\n"; }

// Warps meet at the wait. Those that have ended count as having arrived, as waves do.
std::string CudaWriter::text(const op::Barrier& barrier) {
  const std::string check =
      barrier.signals ? "" : fmt::format("if (!signalled) {}signalled = false;\n", stop("Unsupported"));
  return check + "__barrier_sync(0);\n" + goTo(at_->next());
}

std::string CudaWriter::text(const op::SetMode& change) { return goTo({at_->next().address, change.mode}); }

std::string CudaWriter::text(const op::ComputeMode& change) {
  std::string cases;
  for (const TranslatedBlock& block : translation_.blocks()) {
    if (block.start.address == at_->next().address)
      cases += fmt::format("case {:#x}: {}", block.start.mode, goTo(block.start));
  }
  return fmt::format("const u32 mode = {:#x} | (s[{}] & {:#x});\nswitch (mode) {{\n{}}}\n{}",
                     at_->mode & ~change.mask, change.bits, change.mask, cases, stop("UnknownMode", "mode"));
}

std::string CudaWriter::text(const op::End&) { return "return;\n"; }

std::string CudaWriter::text(const op::Goto& jump) { return goTo({jump.target, at_->mode}); }

std::string CudaWriter::text(const op::Branch& branch) {
  return fmt::format("if ({}) {}{}", isTaken(branch), goTo({branch.target, at_->mode}), goTo(at_->next()));
}

std::string CudaWriter::text(const op::Jump& jump) {
  std::string cases;
  for (const u64 target : translation_.jumpTargets())
    cases += fmt::format("case {:#x}: {}", target, goTo({target, at_->mode}));
  return fmt::format("const u64 target = {} - launch.image;\n{}switch (target) {{\n{}}}\n{}",
                     scalarPair(jump.target), text(op::ImageAddress{jump.savedReturn, at_->next().address}),
                     cases, stop("UnknownJump", "target"));
}

std::string CudaWriter::text(const op::ImageAddress& address) {
  return assignScalars(address.result, 2, fmt::format("launch.image + {:#x}", address.offset));
}

}  // namespace gcnkit::emu
