#include "isa/effects_builder.h"

namespace gcnkit::isa {
namespace {

bool asksForOldValue(const EffectsBuilder& builder) {
  return std::ranges::any_of(builder.instruction.modifiers, [](const Modifier& modifier) {
    return modifier.name == "glc" || modifier.name == "sc0" ||
           (modifier.name == "th" && modifier.value.ends_with("_RETURN"));
  });
}

void addDirection(EffectsBuilder& builder) {
  Effects& effects = builder.effects;
  if (builder.contains({"_atomic_"})) {
    effects.add(Trait::Atomic);
    effects.add(Trait::Store);
    if (asksForOldValue(builder)) effects.add(Trait::Load);
  } else if (builder.contains({"_store"})) {
    effects.add(Trait::Store);
  } else if (builder.contains({"_load", "_sample", "_gather", "_get_", "_bvh"})) {
    effects.add(Trait::Load);
    if (builder.contains({"_load_lds_"}) || builder.instruction.findModifier("lds") != nullptr) {
      effects.add(Trait::ToLds);
    }
  }
}

Access* writeLoaded(EffectsBuilder& builder) {
  Access* result = builder.write(0);
  const bool oneHalf =
      builder.contains({"_d16"}) && !builder.contains({"_xy"}) && !builder.effects.has(Trait::Image);
  if (result == nullptr || !oneHalf || builder.target.generation == Generation::Gfx8) return result;
  result->partial = true;
  result->half = builder.contains({"_d16_hi"}) ? Half::High : Half::Low;
  return result;
}

// The first operand, where it is both what is stored and what comes back.
void describeSharedData(EffectsBuilder& builder) {
  if (builder.effects.has(Trait::Store)) builder.read(0, Purpose::Data);
  Access* result = builder.effects.has(Trait::Load) ? writeLoaded(builder) : nullptr;
  if (result != nullptr && builder.contains({"cmpswap"})) result->count /= 2;
}

void describeScalarMemory(EffectsBuilder& builder) {
  Effects& effects = builder.effects;
  effects.pipe = Pipe::ScalarMemory;
  addDirection(builder);
  if (builder.startsWith({"s_memtime", "s_memrealtime"})) effects.add(Trait::Load);
  if (builder.startsWith({"s_buffer_"})) effects.add(Trait::Buffer);
  if (builder.startsWith({"s_scratch_"})) effects.add(Trait::Scratch);
  unsigned next = 0;
  if (effects.has(Trait::Load) || effects.has(Trait::Store)) {
    describeSharedData(builder);
    ++next;
  }
  if (effects.has(Trait::Buffer)) builder.read(next++, Purpose::Resource);
  builder.readFrom(next, Purpose::Address);
}

void describeBufferOrImage(EffectsBuilder& builder) {
  Effects& effects = builder.effects;
  effects.pipe = Pipe::VectorMemory;
  effects.add(builder.startsWith({"image_"}) ? Trait::Image : Trait::Buffer);
  addDirection(builder);
  const bool fromLds = builder.contains({"_store_lds_"});
  unsigned next = 0;
  if (!effects.has(Trait::ToLds) && !fromLds) {
    describeSharedData(builder);
    ++next;
  }
  for (; next < builder.operands(); ++next) {
    const Operand& operand = builder.instruction.operands[next];
    builder.read(
        next, operand.kind == OperandKind::Sgpr && operand.count >= 4 ? Purpose::Resource : Purpose::Address);
  }
  if (fromLds) builder.readM0();
}

void describeFlat(EffectsBuilder& builder) {
  Effects& effects = builder.effects;
  effects.pipe = builder.startsWith({"flat_"}) ? Pipe::Flat : Pipe::VectorMemory;
  if (builder.startsWith({"global_"})) effects.add(Trait::Global);
  if (builder.startsWith({"scratch_"})) effects.add(Trait::Scratch);
  addDirection(builder);
  unsigned next = 0;
  if (effects.has(Trait::Load) && !effects.has(Trait::ToLds)) {
    writeLoaded(builder);
    ++next;
  }
  if (!builder.contains({"_addtid"})) builder.read(next++, Purpose::Address);
  if (effects.has(Trait::Store)) builder.read(next++, Purpose::Data);
  builder.readFrom(next, Purpose::Address);
  if (effects.has(Trait::Scratch)) builder.readImplicit(kFlatScratch, 2, Purpose::Address);
}

void describeLds(EffectsBuilder& builder) {
  Effects& effects = builder.effects;
  effects.pipe = Pipe::Lds;
  const bool crossLane = builder.contains({"permute", "swizzle"});
  const bool counts = builder.startsWith({"ds_append", "ds_consume"});
  const bool loads = builder.contains({"_read", "_load"});
  const bool returns = crossLane || counts || loads || builder.contains({"_rtn_", "_ordered_"});
  const bool accesses = !crossLane && !builder.startsWith({"ds_nop", "ds_gws_"});
  if (crossLane) effects.add(Trait::CrossLane);
  if (accesses && returns) effects.add(Trait::Load);
  if (accesses && !loads) effects.add(Trait::Store);
  if (accesses && !loads && !builder.startsWith({"ds_write", "ds_store"})) effects.add(Trait::Atomic);
  if (builder.startsWith({"ds_storexchg"})) effects.add(Trait::Atomic);

  unsigned next = 0;
  if (returns) {
    writeLoaded(builder);
    ++next;
  }
  const bool addsLane = builder.contains({"_addtid"});
  if (!addsLane && !builder.contains({"swizzle", "_gws_"})) {
    builder.read(next++, crossLane ? Purpose::LaneSelect : Purpose::Address);
  }
  builder.readFrom(next, Purpose::Data);
  if (addsLane || counts || builder.instruction.findModifier("gds") != nullptr ||
      (accesses && builder.target.has(Feature::LdsNeedsM0))) {
    builder.readM0();
  }
}

}  // namespace

bool describeMemory(EffectsBuilder& builder) {
  if (builder.name().starts_with("s_")) {
    const bool memory =
        builder.startsWith({"s_load_", "s_store_", "s_buffer_", "s_scratch_", "s_atomic_", "s_dcache_",
                            "s_mem", "s_gl1_", "s_atc_", "s_prefetch_", "s_get_waveid_"});
    if (memory) describeScalarMemory(builder);
    return memory;
  }
  if (builder.startsWith({"buffer_", "tbuffer_", "image_"})) {
    describeBufferOrImage(builder);
  } else if (builder.startsWith({"flat_", "global_", "scratch_"})) {
    describeFlat(builder);
  } else if (builder.startsWith({"ds_", "lds_"})) {
    describeLds(builder);
  } else {
    builder.effects.pipe = Pipe::Export;
    builder.readFrom(0, Purpose::Data);
  }
  if (builder.effects.has(Trait::ToLds)) builder.readM0();
  builder.readExec();
  return true;
}

}  // namespace gcnkit::isa
