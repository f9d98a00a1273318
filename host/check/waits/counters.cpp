#include "check/waits/counters.h"

#include <fmt/core.h>

#include <algorithm>

namespace gcnkit::check {
namespace {

using isa::Pipe;
using isa::Trait;

struct Spelling {
  Counter counter;
  std::string_view joint;  // before gfx12
  std::string_view split;
};
constexpr Spelling kSpellings[] = {
    {Counter::Load, "vmcnt", "loadcnt"}, {Counter::Store, "vscnt", "storecnt"},
    {Counter::Sample, "", "samplecnt"},  {Counter::Bvh, "", "bvhcnt"},
    {Counter::Lds, "lgkmcnt", "dscnt"},  {Counter::Scalar, "", "kmcnt"},
};

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

Counters::Counters(const Target& target) : target_(target), split_(target.has(Feature::SplitWaitCounters)) {
  capacity_.limits.fill(63);
  capacity_[Counter::Bvh] = 7;
  capacity_[Counter::Scalar] = 31;
  if (target.generation < Generation::Gfx9) capacity_[Counter::Load] = 15;
  if (target.generation < Generation::Gfx10) capacity_[Counter::Lds] = 15;
}

Wait Counters::waitOf(const isa::Instruction& instruction) const {
  std::string_view name = instruction.mnemonic;
  Wait wait;
  if (name == "s_wait_idle" || (split_ && name == "s_waitcnt")) {
    wait.limits.fill(0);
    return wait;
  }
  const bool both = name.ends_with("cnt_dscnt");
  const u16 immediate = instruction.immediate16();
  if (both) {
    wait[Counter::Lds] = immediate & 63;
    name.remove_suffix(std::string_view("_dscnt").size());
  }
  for (const auto& [counter, joint, split] : kSpellings) {
    const std::string_view own = split_ ? split : joint;
    if (own.empty()) continue;
    if (name.ends_with(own)) wait[counter] = (both ? immediate >> 8 : immediate) & capacity(counter);
    if (const isa::Modifier* field = instruction.findModifier(own)) wait[counter] = field->number();
    if (wait[counter] >= capacity(counter)) wait[counter] = Wait::kAny;
  }
  return wait;
}

void Counters::addEvents(const isa::Instruction& instruction, const isa::Effects& effects,
                         CounterUse& use) const {
  const std::string_view name = instruction.mnemonic;
  const auto add = [&](Counter counter, bool inOrder) {
    use.events[use.eventCount++] = {counter, inOrder, use.writesInOrder};
  };
  const bool ownStoreCounter = target_.has(Feature::StoreCounter);
  const Counter memory = effects.has(Trait::Load) || !ownStoreCounter ? Counter::Load : Counter::Store;

  if (effects.pipe == Pipe::ScalarMemory ||
      startsWithAny(name, {"s_sendmsg", "s_get_barrier_state", "s_barrier_signal_isfirst"})) {
    add(split_ ? Counter::Scalar : Counter::Lds, false);
  } else if (effects.pipe == Pipe::Lds) {
    if (name == "ds_nop") return;
    use.writesInOrder = instruction.findModifier("gds") == nullptr;
    add(Counter::Lds, use.writesInOrder);
  } else if (effects.pipe == Pipe::Flat && !target_.has(Feature::GlobalInstructions)) {
    // Here flat is how memory is reached, and compilers wait for it as for a buffer.
    use.writesInOrder = true;
    add(memory, true);
  } else if (effects.pipe == Pipe::Flat) {
    // Before gfx10 the counter of the path that is not taken may go down early.
    const bool inOrder = target_.generation >= Generation::Gfx10;
    add(memory, inOrder);
    add(Counter::Lds, inOrder);
    use.events[0].landsInOrder = !split_;
  } else if (effects.pipe == Pipe::VectorMemory &&
             !startsWithAny(name, {"buffer_gl0_inv", "buffer_gl1_inv"})) {
    const bool usesSampler =
        startsWithAny(name, {"image_sample", "image_gather", "image_msaa", "image_get_lod"});
    use.writesInOrder = !split_ && !(usesSampler && ownStoreCounter);
    const bool samples = split_ && usesSampler;
    const bool traces = split_ && name.starts_with("image_bvh");
    add(samples                ? Counter::Sample
        : traces               ? Counter::Bvh
        : name == "global_inv" ? Counter::Load
                               : memory,
        true);
  }
}

CounterUse Counters::useBy(const isa::Instruction& instruction, const isa::Effects& effects) const {
  CounterUse use;
  if (effects.pipe == Pipe::VectorAlu) return use;
  const std::string_view name = instruction.mnemonic;
  if (name.starts_with("s_wait")) use.wait = waitOf(instruction);
  addEvents(instruction, effects, use);
  const bool controlsCache =
      effects.isMemory() && effects.writes.empty() && !effects.has(Trait::Load) && !effects.has(Trait::Store);
  use.orders =
      controlsCache || effects.has(Trait::Atomic) ||
      startsWithAny(name, {"s_barrier", "s_sendmsg", "s_mem", "s_trap", "s_getreg", "s_setreg", "s_icache"});
  return use;
}

std::string Counters::spell(const Wait& wait) const {
  std::string text;
  const auto add = [&](const std::string& instruction) {
    text += (text.empty() ? "" : " and ") + instruction;
  };
  std::string fields;
  for (const auto& [counter, joint, split] : kSpellings) {
    const unsigned limit = wait[counter];
    if (limit == Wait::kAny) continue;
    if (split_) {
      add(fmt::format("s_wait_{} {}", split, limit));
    } else if (counter == Counter::Store) {
      add(fmt::format("s_waitcnt_vscnt null, {}", limit));
    } else {
      fields += fmt::format(" {}({})", joint, limit);
    }
  }
  if (!fields.empty()) add("s_waitcnt" + fields);
  return text;
}

}  // namespace gcnkit::check
