#include "isa/definition.h"
#include "isa/effects_builder.h"

namespace gcnkit::isa {
namespace {

// Whether bits or active lanes of the result keep their old value.
bool keepsSome(const EffectsBuilder& builder, const Signature& signature, const Access& result) {
  const Instruction& instruction = builder.instruction;
  const auto differs = [&](std::string_view name, std::string_view whole) {
    const Modifier* modifier = instruction.findModifier(name);
    return modifier != nullptr && modifier->value != whole;
  };
  if (instruction.encoding == "sdwa") {
    return differs("dst_sel", "DWORD") && !differs("dst_unused", "UNUSED_PRESERVE");
  }
  if (builder.effects.has(Trait::Dpp) && instruction.findModifier("dpp8") == nullptr &&
      (differs("row_mask", "0xf") || differs("bank_mask", "0xf") ||
       instruction.findModifier("bound_ctrl") == nullptr)) {
    return true;
  }
  if (result.half != Half::Whole) return true;
  return signature.result.isHalf() &&
         (builder.target.has(Feature::KeepsHighHalf) || builder.contains({"_mix"}) ||
          instruction.findModifier("op_sel") != nullptr);
}

void describeDefined(EffectsBuilder& builder, const Signature& signature) {
  const bool writesExec = builder.startsWith({"v_cmpx_"});
  unsigned next = 0;
  if (Access* result = signature.result.bits != 0 ? builder.write(next++) : nullptr) {
    result->partial = keepsSome(builder, signature, *result);
  }
  if (signature.writesFlag && !(writesExec && builder.target.has(Feature::CompareWritesOnlyExec))) {
    builder.write(next++, Purpose::Flag);
  }
  if (writesExec) builder.writeImplicit(kExec, builder.maskDwords);

  const bool namesMask = !builder.startsWith({"v_dual_"});
  for (const Parameter& parameter : signature) {
    if (parameter.role == Role::Source) builder.read(next++, Purpose::Source);
    if (parameter.role == Role::Flag && namesMask) builder.read(next++, Purpose::Mask);
  }
  builder.readFrom(next, Purpose::Source);
  if (signature.takes(Role::Old)) builder.read(0, Purpose::Accumulator);
  if (signature.takes(Role::Vcc) || (signature.takes(Role::Flag) && !namesMask)) {
    builder.readImplicit(kVcc, builder.maskDwords, Purpose::Mask);
  }
}

void describeMatrix(EffectsBuilder& builder) {
  builder.effects.add(Trait::Matrix);
  // The sparse ones accumulate in place, and have their indices where the others have C.
  const bool sparse = builder.startsWith({"v_smfmac_", "v_swmmac_"});
  builder.write(0);
  for (unsigned operand = 1; operand < builder.operands(); ++operand) {
    builder.read(operand, operand == 3 && !sparse ? Purpose::Accumulator : Purpose::Source);
  }
  if (sparse) builder.read(0, Purpose::Accumulator);
}

void describeCrossLane(EffectsBuilder& builder) {
  builder.effects.add(Trait::CrossLane);
  if (Access* result = builder.write(0)) {
    result->partial = builder.startsWith({"v_writelane_", "v_permlane16_", "v_permlanex16_"});
  }
  builder.read(1, Purpose::Source);
  builder.readFrom(2, Purpose::LaneSelect);
}

void describeOther(EffectsBuilder& builder) {
  if (builder.contains({"_swap"})) {
    if (builder.startsWith({"v_permlane"})) builder.effects.add(Trait::CrossLane);
    builder.write(0);
    builder.write(1);
    builder.readFrom(0, Purpose::Source);
  } else if (builder.startsWith({"v_readlane_", "v_readfirstlane_", "v_writelane_", "v_permlane"})) {
    describeCrossLane(builder);
  } else if (builder.startsWith({"v_mfma_", "v_smfmac_", "v_wmma_", "v_swmmac_"}) &&
             !builder.contains({"_ld_scale"})) {
    describeMatrix(builder);
  } else if (builder.effects.has(Trait::Compare)) {
    describeDefined(builder, kResult<bool>);
  } else {
    describeDefined(builder, builder.contains({"_ld_scale"}) ? Signature{} : kResult<u32>);
  }
}

void addTraits(EffectsBuilder& builder) {
  Effects& effects = builder.effects;
  if (builder.startsWith({"v_exp_", "v_log_", "v_rcp_", "v_rsq_", "v_sqrt_", "v_sin_", "v_cos_", "v_s_"})) {
    effects.add(Trait::Transcendental);
  }
  if (builder.startsWith({"v_dot", "v_dual_dot"})) effects.add(Trait::Dot);
  if (builder.startsWith({"v_cmp"})) effects.add(Trait::Compare);
  if (builder.instruction.encoding.ends_with("dpp")) effects.add(Trait::Dpp);
  if (builder.instruction.encoding == "sdwa") effects.add(Trait::Sdwa);
}

}  // namespace

bool describeVector(EffectsBuilder& builder) {
  if (!builder.name().starts_with("v_")) return false;
  builder.effects.pipe = Pipe::VectorAlu;
  addTraits(builder);
  if (const Definition* definition = findDefinition(builder.name(), builder.target)) {
    describeDefined(builder, definition->signature);
  } else {
    describeOther(builder);
  }
  if (builder.startsWith({"v_movrel", "v_swaprel"})) {
    builder.effects.add(Trait::Indexed);
    builder.readM0();
  }
  if (!builder.second && !builder.startsWith({"v_readlane_", "v_writelane_"})) builder.readExec();
  return true;
}

}  // namespace gcnkit::isa
