#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "emu/host_float_mode.h"
#include "emu/wave.h"

// Instructions are lowered to steps. Steps lie one after another in memory, and each ends by jumping to the
// next, so there is no dispatch loop. A step's handler gets the first wave of a gang, and serves them all.
namespace gcnkit::emu {

struct Step;
using Handler = void (*)(Wave&, const Step*);

struct Step {
  Handler run;
};

template <class Payload>
struct StepOf {
  Step step;
  Payload payload;
};

template <class Payload>
const Payload& payloadOf(const Step* step) {
  return reinterpret_cast<const StepOf<Payload>*>(step)->payload;
}

template <class Payload>
const Step* stepAfter(const Step* step) {
  return step + sizeof(StepOf<Payload>) / sizeof(Step);
}

// Straight-line code, lowered for one value of the MODE register. Its last step chooses the next block.
struct Block {
  std::vector<Step> steps;
  i64 instructions = 0;
  u64 address = 0;
  HostFloatMode hostMode;  // after the steps so far; a block starts and ends with the default
  std::vector<std::shared_ptr<const void>> kept;  // what the steps point to
};

// A known successor, which is lowered when it is first reached.
struct Link {
  u64 address;
  const isa::Instruction* from;
  mutable std::atomic<const Block*> block{nullptr};

  const Block* follow(Wave& wave) const {
    const Block* known = block.load(std::memory_order_acquire);
    return known != nullptr ? known : resolve(wave);
  }
  const Block* resolve(Wave& wave) const;
};

// Runs an action, `void(Wave&)`, and goes on.
template <class Action>
void actionStep(Wave& wave, const Step* step) {
  forGang(wave, [=](Wave& member) { payloadOf<Action>(step)(member); });
  step = stepAfter<Action>(step);
  [[clang::musttail]] return step->run(wave, step);
}

// Goes on into wave.next, unless the turn is over, a wave has stopped, or the gang has split.
inline void enterNextBlock(Wave& wave, const Step* step) {
  const Block* block = wave.next;
  if (wave.fuel <= 0 || wave.state != WaveState::Running) return;
  for (const Wave* other = wave.nextInGang; other != nullptr; other = other->nextInGang) {
    if (other->next != block || other->state != WaveState::Running) return;
  }
  forGang(wave, [fuel = wave.fuel - block->instructions](Wave& member) { member.fuel = fuel; });
  step = block->steps.data();
  [[clang::musttail]] return step->run(wave, step);
}

// Ends a block with an action, `const Block*(Wave&)`, that chooses the next one.
template <class Action>
void exitStep(Wave& wave, const Step* step) {
  forGang(wave, [=](Wave& member) { member.next = payloadOf<Action>(step)(member); });
  [[clang::musttail]] return enterNextBlock(wave, step);
}

struct NamedHandler {
  std::string_view name;
  Handler handler;
};
using HandlerTable = std::span<const NamedHandler> (*)();
// The step for each isa::Definition, a table for each family.
std::span<const HandlerTable> handlerTables();

}  // namespace gcnkit::emu
