#include "isa/float_rules.h"

#include <algorithm>
#include <initializer_list>

namespace gcnkit::isa {

FloatRules floatRulesOf(std::string_view mnemonic, const Target& target) {
  std::string_view name = mnemonic;
  for (const std::string_view prefix : {"v_", "s_", "dual_", "pk_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const auto is = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
  };
  using enum Denormals;
  const bool sinceGfx11 = target.generation >= Generation::Gfx11;
  FloatRules rules;

  if (is({"cmp_class", "cmpx_class", "dot2_f16_f16"})) rules.singles = rules.others = Kept;
  if (is({"min", "max", "med3"}) && target.generation == Generation::Gfx8)
    rules.singles = rules.others = Kept;
  rules.keepsDenormalResult = is({"min", "max", "med3"}) && sinceGfx11;
  if (is({"cvt_f32_i", "cvt_f32_u", "cvt_f32_f16", "cvt_i32_f32", "cvt_u32_f32"})) rules.singles = Kept;
  if (is({"div_fmas"})) rules.singles = rules.others = SourcesKept;

  if (is({"mad", "mac", "cube", "fma_legacy", "fmac_legacy", "fma_dx9", "fmac_dx9"})) rules.singles = Flushed;
  if (is({"mad", "mac"}) && !is({"mad_mix"})) rules.others = Flushed;
  if (is({"dot2"}) && name.ends_with("bf16")) rules.singles = Flushed;
  const bool sinceCdna2 = target.has(Feature::PackedF32);
  if (is({"dot2"}) && sinceCdna2) rules.singles = rules.others = Flushed;
  if (is({"rcp", "rsq", "sqrt", "exp", "log"})) rules.singles = FlushedInside;

  const bool approximate = is({"rcp", "rsq", "sqrt", "exp", "log", "sin", "cos", "dot"});
  const bool exact = is({"cvt_f32_ubyte", "cvt_f64_u32"});
  if (approximate || exact || is({"cvt_pk_f16_f32"})) rules.rounding = fp::Rounding::Nearest;
  if (is({"trig_preop"})) rules.rounding = fp::Rounding::TowardZero;

  rules.ignoresClamp = is({"dot2"}) && sinceGfx11;
  rules.repeatsConstants =
      sinceGfx11 &&
      (is({"dot2acc", "dot2_f16_f16", "dot2_bf16_bf16", "dot2_f32_bf16"}) || mnemonic == "v_pk_fmac_f16");
  rules.plainArithmetic = is({"add", "sub", "mul_f", "fma_f", "fma_mix", "fmac_f", "fmaak", "fmamk", "mad_f",
                              "mad_mix", "mac_f", "madak", "madmk", "cmp", "dot2"});
  return rules;
}

}  // namespace gcnkit::isa
