#include "emu/program.h"

#include <fmt/core.h>

#include <mutex>

#include "emu/checks/proof/handover.h"
#include "emu/checks/segments.h"
#include "emu/checks/state.h"
#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/hot/carry_pairs.h"
#include "emu/lock_step.h"
#include "emu/lower/families.h"
#include "emu/workgroup.h"
#include "isa/decoder.h"

namespace gcnkit::emu {
namespace {

// A jump into the middle of a block lowers its tail again, so this bounds the repeated work.
constexpr i64 kLongestBlock = 256;

}  // namespace

const isa::Instruction& Program::instructionAt(u64 address) {
  const auto [entry, added] = instructions_.try_emplace(address);
  isa::Instruction& instruction = entry->second;
  if (added) {
    const std::span<const std::byte> code = object_.codeAt(address);
    instruction = isa::decode(*object_.targetId().target, kernel_.descriptor.waveSize, code, address)
                      .value_or(isa::Instruction{.address = address});
    if (instruction.size == 0) std::memcpy(instruction.words.data(), code.data(), sizeof(u32));
  }
  return instruction;
}

Setting Program::settingFor(u32 mode) const {
  const TargetId& id = object_.targetId();
  return {.target = *id.target,
          .descriptor = kernel_.descriptor,
          .mode = mode,
          .imageAddress = imageAddress_,
          // It is on unless the code object is built for sramecc-.
          .sramEcc = id.target->has(Feature::Sramecc) && id.sramecc.value_or(true)};
}

void Program::lower(Block& block, u32 mode, Checking checking) {
  const Setting setting = settingFor(mode);
  const isa::CrashGuard guard;
  LockStep lockStep;
  std::optional<checks::Segmenter> segmenter;
  checks::Handover handover;
  if (checking == Checking::Guards) segmenter.emplace(setting.target, block);
  std::size_t previousSteps = 0;  // where the last instruction that had any began
  for (u64 address = block.address;;) {
    const isa::Instruction& instruction = instructionAt(address);
    Lowering ending(setting, instruction, block);
    if (checking == Checking::Handovers) handover.before(ending, block.instructions);
    const bool mayLeave = lockStep.before(ending, block);
    if (segmenter) segmenter->before(ending, mayLeave);
    const std::size_t stepsBefore = block.steps.size();
    const HostFloatMode modeBefore = block.hostMode;
    ++block.instructions;
    try {
      if (instruction.size == 0) {
        throw Refusal{"unsupported", fmt::format("{:#010x} is not a {} instruction", instruction.words[0],
                                                 setting.target.name)};
      }
      const BlockState state = lowerInstruction(setting, instruction, block);
      if (block.steps.size() != stepsBefore)
        joinCarryPair(block, std::exchange(previousSteps, stepsBefore), stepsBefore);
      if (segmenter) segmenter->after(ending, state);
      if (state == BlockState::Ended) return;
    } catch (Refusal& refusal) {
      block.steps.resize(stepsBefore);
      block.hostMode = modeBefore;
      ending.emitExit([&instruction, why = ending.keep(std::move(refusal))](Wave& wave) -> const Block* {
        fail(wave, instruction, Outcome::BadInstruction, why->rule, why->message);
      });
      return;
    }
    address = instruction.nextAddress();
    if (block.instructions == kLongestBlock || object_.codeAt(address).size() < sizeof(u32)) {
      handover.beforeEnd(ending, address, block.instructions);
      endWithGoto(ending, address);
      return;
    }
  }
}

const Block* Program::block(u64 address, u32 mode, Checking checking) {
  if (const Block* found = checking == Checking::None ? compiledBlock(address, mode) : nullptr) return found;
  const std::tuple key(address, mode, checking);
  {
    const std::shared_lock guard(lock_);
    if (const auto found = blocks_.find(key); found != blocks_.end()) return &found->second;
  }
  if (address % sizeof(u32) != 0 || object_.codeAt(address).size() < sizeof(u32)) return nullptr;
  const std::unique_lock guard(lock_);
  if (const auto found = blocks_.find(key); found != blocks_.end()) return &found->second;
  Block block{.address = address};
  lower(block, mode, checking);
  return &(blocks_[key] = std::move(block));
}

const Block* Program::compiledBlock(u64 address, u32 mode) const {
  const CompiledCode* code = compiled();
  if (code == nullptr) return nullptr;
  const auto found = code->blocks.find({address, mode});
  return found == code->blocks.end() ? nullptr : &found->second;
}

const Block* blockAt(Wave& wave, u64 address, const isa::Instruction& from) {
  Program& program = wave.group->dispatch().program;
  const Checking checking = wave.checks == nullptr ? Checking::None
                            : wave.checks->guarded ? Checking::Guards
                                                   : Checking::Handovers;
  const Block* block = program.block(address, wave.mode, checking);
  if (block != nullptr) return block;
  if (address == from.nextAddress()) {
    fail(wave, from, Outcome::BadInstruction, "control", "the wave runs off the end of the code", {},
         "end every path with s_endpgm");
  }
  fail(wave, from, Outcome::BadInstruction, "control",
       fmt::format("{} goes to {:#x}, which is not an instruction of this code object", from.mnemonic,
                   address + program.imageAddress()));
}

const Block* Link::resolve(Wave& wave) const {
  const Block* found = blockAt(wave, address, *from);
  block.store(found, std::memory_order_release);
  return found;
}

}  // namespace gcnkit::emu
