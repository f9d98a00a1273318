#include "emu/compiled/translation.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/graph.h"
#include "emu/lock_step.h"
#include "emu/lower/families.h"
#include "isa/decoder.h"

namespace gcnkit::emu {
namespace {

// Compilers take more than linear time over longer functions.
constexpr unsigned kLongestBlock = 256;
constexpr std::size_t kMostInstructions = 20'000;

}  // namespace

std::vector<Piece> TranslatedBlock::pieces() const {
  std::vector<Piece> all;
  for (const LoweredInstruction* lowered : code) {
    for (const Operation& operation : lowered->operations) all.push_back({&operation, lowered});
  }
  return all;
}

Translation::Translation(const CodeObject& object, const Kernel& kernel, const Setting& base, u64 entry,
                         std::set<u64> jumpTargets, std::set<u32> modes)
    : object_(object),
      kernel_(kernel),
      base_(base),
      entry_{entry, base.mode},
      jumpTargets_(std::move(jumpTargets)),
      computedModes_(std::move(modes)) {
  computedModes_.insert(base.mode);
  addLeader(entry_);
  for (bool searched = false; !pending_.empty();) {
    const CodePoint point = pending_.back();
    pending_.pop_back();
    explore(point);
    if (!pending_.empty() || modesOfJumps_.empty()) continue;
    if (!std::exchange(searched, true)) findJumpTargets();
    for (const u32 mode : modesOfJumps_) {
      for (const u64 target : jumpTargets_) addLeader({target, mode});
    }
  }
  for (const CodePoint leader : leaders_) {
    if (lowered_.contains(leader)) formBlock(leader);
  }
}

Setting Translation::settingFor(u32 mode, Recording& recording) const {
  Setting setting = base_;
  setting.mode = mode;
  setting.recording = &recording;
  return setting;
}

void Translation::addLeader(CodePoint point) {
  if (leaders_.insert(point).second) pending_.push_back(point);
}

const LoweredInstruction* Translation::lower(CodePoint point, Recording& recording) {
  const std::span<const std::byte> code = object_.codeAt(point.address);
  if (point.address % sizeof(u32) != 0 || code.size() < sizeof(u32)) return nullptr;
  std::optional<isa::Instruction> decoded = isa::decode(base_.target, waveSize(), code, point.address);
  if (!decoded) return nullptr;
  if (lowered_.size() == kMostInstructions)
    throw Untranslatable(fmt::format("it has over {} instructions", kMostInstructions));
  const isa::Instruction& instruction = instructions_.emplace_back(std::move(*decoded));
  try {
    const unsigned site = accesses_ % kAccessSites;
    Setting setting = settingFor(point.mode, recording);
    setting.site = site;
    const BlockState state = lowerInstruction(setting, instruction, steps_);
    accesses_ += std::ranges::any_of(
        recording.operations, isAnyOf<op::GlobalAccess, op::WideAccess, op::BufferAccess, op::ScalarLoad>);
    return &(
        lowered_[point] = {&instruction, point.mode, recording.operations, state == BlockState::Ended, site});
  } catch (const Refusal&) {
    return nullptr;
  }
}

void Translation::explore(CodePoint point) {
  const isa::CrashGuard guard;
  LockStep lockStep;
  std::optional<op::ImageAddress> base;
  for (unsigned length = 0; !lowered_.contains(point); ++length) {
    if (length == kLongestBlock) break;
    Recording recording;
    const LoweredInstruction* lowered = lower(point, recording);
    if (lowered == nullptr) return;
    if (lockStep.mayPauseAt(lowered->instruction->mnemonic)) leaders_.insert(point);
    noteFunctionAddress(*lowered, base);
    point = lowered->next();
    if (!lowered->endsBlock) continue;

    const auto& last = lowered->operations.back().what;
    const auto* jump = std::get_if<op::Jump>(&last);
    const bool calls =
        jump != nullptr ? jump->savedReturn != kDiscardSlot : lowered->instruction->mnemonic == "s_call_b64";
    if (calls) jumpTargets_.insert(point.address);
    if (jump != nullptr) {
      modesOfJumps_.insert(point.mode);
      return;
    }
    if (const auto* change = std::get_if<op::SetMode>(&last)) point.mode = change->mode;
    if (const auto* change = std::get_if<op::ComputeMode>(&last)) {
      for (const u32 mode : computedModes_) {
        if (((mode ^ point.mode) & ~change->mask) == 0) addLeader({point.address, mode});
      }
    }
    for (const u64 address : recording.links) addLeader({address, point.mode});
    return;
  }
  addLeader(point);
}

// A compiler makes a function's address by adding a constant to the result of s_getpc_b64.
void Translation::noteFunctionAddress(const LoweredInstruction& lowered,
                                      std::optional<op::ImageAddress>& base) {
  const isa::Instruction& instruction = *lowered.instruction;
  if (instruction.mnemonic == "s_getpc_b64")
    base = std::get<op::ImageAddress>(lowered.operations.back().what);
  if (!base || (instruction.mnemonic != "s_add_u32" && instruction.mnemonic != "s_add_co_u32")) return;
  const isa::Operand& distance = instruction.operands[2];
  if (instruction.operands[1].index != base->result || !distance.isConstant()) return;
  const u64 address = base->offset + static_cast<i32>(distance.constantBits(kBits32));
  if (!object_.codeAt(address).empty()) jumpTargets_.insert(address);
  base.reset();
}

// The checker follows addresses through registers.
void Translation::findJumpTargets() {
  const check::Graph graph(object_, kernel_);
  for (const check::Block& block : graph.blocks()) {
    const isa::Flow flow = block.nodes.back().effects().flow;
    if (flow != isa::Flow::Jump && flow != isa::Flow::Call) continue;
    for (const u32 successor : block.successors)
      jumpTargets_.insert(graph.blocks()[successor].nodes.front().address);
  }
}

void Translation::formBlock(CodePoint start) {
  TranslatedBlock& block = blocks_.emplace_back(TranslatedBlock{.start = start});
  const LoweredInstruction* last = nullptr;
  do {
    last = block.code.emplace_back(&lowered_.at(last != nullptr ? last->next() : start));
    ++block.instructions;
    if (last->endsBlock) return;
  } while (!leaders_.contains(last->next()) && lowered_.contains(last->next()));

  Recording recording;
  const Setting setting = settingFor(last->mode, recording);
  Lowering ending(setting, *last->instruction, steps_);
  endWithGoto(ending, last->next().address);
  block.code.push_back(
      &endings_.emplace_back(LoweredInstruction{last->instruction, last->mode, recording.operations, true}));
}

}  // namespace gcnkit::emu
