#include "isa/effects_builder.h"

namespace gcnkit::isa {
namespace {

void describeAccess(EffectsBuilder& builder, const MemoryAccess& access) {
  Effects& effects = builder.effects;
  if (access.direction == Direction::Load || access.result != nullptr) effects.add(Trait::Load);
  if (access.direction != Direction::Load) effects.add(Trait::Store);
  if (access.direction == Direction::Atomic) effects.add(Trait::Atomic);
  if (access.direction == Direction::Load && access.form == Form::WithLds) effects.add(Trait::ToLds);

  for (unsigned position = 0; position < builder.operands(); ++position) {
    const Operand* operand = &builder.instruction.operands[position];
    if (Access* result = operand == access.result ? builder.write(position) : nullptr) {
      if (access.direction == Direction::Atomic && operand == access.data) result->count = access.dwords();
      result->partial = access.half != Half::Whole && access.components <= 1 &&
                        builder.target.generation != Generation::Gfx8;
      if (result->partial) result->half = access.half;
    }
    if (operand == access.data || operand == access.second) {
      builder.read(position, Purpose::Data);
    } else if (operand != access.result) {
      builder.read(position, operand == access.base && effects.has(Trait::Buffer) ? Purpose::Resource
                                                                                  : Purpose::Address);
    }
  }

  const bool lds = access.space == Space::Lds;
  if (access.form == Form::WithLds || access.form == Form::Block || access.form == Form::Counter ||
      (lds && (access.form == Form::AddLane || builder.target.has(Feature::LdsNeedsM0)))) {
    builder.readM0();
  }
  if (access.space == Space::Scratch) builder.readImplicit(kFlatScratch, 2, Purpose::Address);
}

void describePermute(EffectsBuilder& builder) {
  builder.effects.add(Trait::CrossLane);
  builder.write(0);
  if (builder.operands() > 2) builder.read(1, Purpose::LaneSelect);
  builder.read(builder.operands() - 1, Purpose::Data);
}

// Clocks, caches, images and the rest of what the emulator does not run as a memory access.
void describeOther(EffectsBuilder& builder) {
  const bool image = builder.effects.has(Trait::Image);
  const bool returns =
      image ? !builder.contains({"_store", "_atomic"}) || builder.instruction.findModifier("glc") != nullptr
            : builder.contains({"time", "_get_", "_load", "_rtn_", "_ordered_count"});
  const bool stores = image && builder.contains({"_store", "_atomic"});
  if (returns) {
    builder.effects.add(Trait::Load);
    builder.write(0);
  }
  if (stores) {
    builder.effects.add(Trait::Store);
    builder.read(0, Purpose::Data);
  }
  builder.readFrom(returns || stores ? 1 : 0,
                   builder.effects.pipe == Pipe::Export ? Purpose::Data : Purpose::Address);
}

std::optional<Pipe> pipeOf(const EffectsBuilder& builder) {
  if (builder.name().starts_with("s_")) {
    const bool memory =
        builder.startsWith({"s_load_", "s_store_", "s_buffer_", "s_scratch_", "s_atomic_", "s_dcache_",
                            "s_mem", "s_gl1_", "s_atc_", "s_prefetch_", "s_get_waveid_"});
    return memory ? std::optional(Pipe::ScalarMemory) : std::nullopt;
  }
  if (builder.startsWith({"flat_"})) return Pipe::Flat;
  if (builder.startsWith({"ds_", "lds_"})) return Pipe::Lds;
  return builder.startsWith({"exp"}) ? Pipe::Export : Pipe::VectorMemory;
}

}  // namespace

bool describeMemory(EffectsBuilder& builder) {
  const std::optional<Pipe> pipe = pipeOf(builder);
  if (!pipe) return false;
  Effects& effects = builder.effects;
  effects.pipe = *pipe;
  if (builder.startsWith({"buffer_", "tbuffer_", "s_buffer_"})) effects.add(Trait::Buffer);
  if (builder.startsWith({"scratch_", "s_scratch_"})) effects.add(Trait::Scratch);
  if (builder.startsWith({"global_"})) effects.add(Trait::Global);
  if (builder.startsWith({"image_"})) effects.add(Trait::Image);

  effects.memory = findMemoryAccess(builder.instruction);
  if (effects.memory) {
    describeAccess(builder, *effects.memory);
  } else if (builder.contains({"permute", "swizzle"})) {
    describePermute(builder);
  } else {
    describeOther(builder);
  }
  if (*pipe != Pipe::ScalarMemory) builder.readExec();
  return true;
}

}  // namespace gcnkit::isa
