#include "emu/compiled/native/kernel.h"

#include <algorithm>

#include "emu/compiled/native/uses.h"
#include "emu/entry_state.h"
#include "emu/lock_step.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::native {
namespace {

// Starting clang costs more than a small kernel does. So while a program launches a module's kernels in
// order, each compile takes this many more of them for each that it has launched, up to a few seconds' worth.
constexpr std::size_t kAheadForEach = 3;
constexpr std::size_t kMostInstructionsAhead = 6000;

struct CompiledBlock {
  BlockFunction function;
  const Step* const* const* calls;
  const Step* exit;

  // The steps that the function calls must see a gang of one.
  u32 runAlone(Wave& wave) const {
    Wave* rest = std::exchange(wave.nextInGang, nullptr);
    const u32 morePasses = function(wave, calls);
    wave.nextInGang = rest;
    return morePasses;
  }
};

void gangStep(Wave& leader, const Step* step) {
  const auto block = payloadOf<CompiledBlock>(step);
  block.function(leader, block.calls);
  [[clang::musttail]] return block.exit->run(leader, block.exit);
}

// A gang mostly takes a branch together, and then goes on with less work than the interpreter's exit does.
struct BranchingBlock {
  CompiledBlock compiled;
  const Link* ifZero;
  const Link* ifNotZero;
  Slot tested;
  u32 usedOfNext;  // the bits of the slot after that

  bool isZero(const Wave& wave) const {
    return (wave.file[tested] | (wave.file[tested + 1] & usedOfNext)) == 0;
  }
};

void branchingStep(Wave& leader, const Step* step) {
  const auto& block = payloadOf<BranchingBlock>(step);
  block.compiled.function(leader, block.compiled.calls);
  const bool zero = block.isZero(leader);
  if (leader.fuel > 0) {
    const Block* next = (zero ? block.ifZero : block.ifNotZero)->follow(leader);
    const i64 fuel = leader.fuel - next->instructions;
    Wave* wave = &leader;
    for (; wave != nullptr && block.isZero(*wave) == zero; wave = wave->nextInGang) {
      wave->next = next;
      wave->fuel = fuel;
    }
    step = next->steps.data();
    if (wave == nullptr) [[clang::musttail]]
      return step->run(leader, step);
    forGang(leader, [&](Wave& member) { member.fuel = wave->fuel; });
  }
  [[clang::musttail]] return block.compiled.exit->run(leader, block.compiled.exit);
}

void waveStep(Wave& leader, const Step* step) {
  const auto block = payloadOf<CompiledBlock>(step);
  forGang(leader, [&](Wave& wave) { block.runAlone(wave); });
  [[clang::musttail]] return block.exit->run(leader, block.exit);
}

// The gang's fuel pays for the passes that all its waves made, and the rest are counted for each.
void repeatingStep(Wave& leader, const Step* step) {
  const auto block = payloadOf<CompiledBlock>(step);
  const i64 length = leader.next->instructions;
  u32 passes[kMaxGroupSize / 32];
  u32 common = ~0U;
  forGang(leader,
          [&](Wave& wave) { common = std::min(common, passes[wave.indexInGroup] = block.runAlone(wave)); });
  forGang(leader, [&](Wave& wave) {
    wave.fuel -= common * length;
    wave.group->countBeyondTurn(wave, (passes[wave.indexInGroup] - common) * length);
  });
  [[clang::musttail]] return block.exit->run(leader, block.exit);
}

}  // namespace

NativeKernel::NativeKernel(const Module& module, const Kernel& kernel)
    : module_(module),
      kernel_(kernel),
      translation_(module.object(), kernel, module.program(kernel).settingFor(entryModeOf(kernel.descriptor)),
                   kernel.firstAddress()) {}

void NativeKernel::install(Effort effort, Dispatch& dispatch) {
  Source source = preludeFor(translation_.waveSize());
  std::vector<WrittenBlock> written = writeBlocks(source, translation_, effort, dispatch);
  if (effort == Effort::Plain && !areLoaded(written)) writeLikelyNext(source, written, dispatch);
  const std::vector<LoadedBlock> loaded = load(source, written);
  for (std::size_t index = 0; const TranslatedBlock& block : translation_.blocks()) {
    code_.blocks[{block.start.address, block.start.mode}] = blockFor(block, written[index], loaded[index]);
    ++index;
  }
  code_.seenChunks = chunksSeenAtEntry(translation_);
  module_.program(kernel_).useCompiled(code_);
}

void NativeKernel::writeLikelyNext(Source& source, std::vector<WrittenBlock>& written,
                                   Dispatch& dispatch) const {
  const std::span<const Kernel> kernels = module_.object().kernels();
  const std::size_t own = &kernel_ - kernels.data();
  std::size_t launched = 0;
  while (launched < own && module_.program(kernels[own - launched - 1]).compiled() != nullptr) ++launched;

  std::size_t instructions = 0;
  for (const Kernel& kernel :
       kernels.subspan(own + 1, std::min(kAheadForEach * launched, kernels.size() - own - 1))) {
    if (kernel.descriptor.waveSize != translation_.waveSize()) return;
    try {
      const NativeKernel next(module_, kernel);
      instructions += next.instructions();
      if (instructions > kMostInstructionsAhead) return;
      std::ranges::move(writeBlocks(source, next.translation_, Effort::Plain, dispatch),
                        back_inserter(written));
    } catch (const Untranslatable&) {
      return;  // its own launch will say why
    }
  }
}

Block NativeKernel::blockFor(const TranslatedBlock& translated, const WrittenBlock& written,
                             const LoadedBlock& loaded) {
  Calls& calls = calls_.emplace_back();
  for (const std::vector<std::size_t>& steps : written.calls) {
    std::vector<const Step*>& list = calls.lists.emplace_back();
    for (const std::size_t step : steps) list.push_back(translation_.steps() + step);
    list.push_back(nullptr);
  }
  for (const auto& list : calls.lists) calls.starts.push_back(list.data());

  Block block{.address = translated.start.address, .kept = {loaded.library}};
  const Setting setting = module_.program(kernel_).settingFor(translated.start.mode);
  Lowering lowering(setting, *translated.code.front()->instruction, block);
  LockStep().before(lowering, block);
  const CompiledBlock compiled{loaded.function, calls.starts.data(),
                               translation_.steps() + translated.exit().step};
  const auto link = [&](u64 address) {
    return Lowering(setting, *translated.code.back()->instruction, block).link(address);
  };
  const auto* branch = std::get_if<op::Branch>(&translated.exit().what);
  const auto* jump = std::get_if<op::Goto>(&translated.exit().what);
  if (written.serves != Serves::Gang) {
    lowering.append(written.serves == Serves::Wave ? waveStep : repeatingStep, compiled);
  } else if (branch != nullptr) {
    const u64 untaken = translated.code.back()->next().address;
    const bool wide = branch->tested != isa::kScc && translation_.waveSize() == 64;
    lowering.append(branchingStep, BranchingBlock{compiled, link(branch->ifZero ? branch->target : untaken),
                                                  link(branch->ifZero ? untaken : branch->target),
                                                  branch->tested, wide ? ~0U : 0});
  } else if (jump != nullptr) {
    lowering.append(branchingStep, BranchingBlock{compiled, link(jump->target), nullptr, kZeroSlot, 0});
  } else {
    lowering.append(gangStep, compiled);
  }
  block.instructions = translated.instructions;
  return block;
}

}  // namespace gcnkit::emu::native
