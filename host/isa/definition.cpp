#include "isa/definition.h"

#include <string>
#include <unordered_map>

#include "target/target.h"

namespace gcnkit::isa {
namespace {

std::string definedName(std::string_view mnemonic, const Target& target) {
  std::string name(mnemonic);
  if (name.starts_with("v_cmpx_")) name.replace(0, 7, "v_cmp_");
  if (name.starts_with("v_dual_")) name.replace(0, 7, "v_");
  const bool addsOrSubtracts = name == "v_add_u32" || name == "v_sub_u32" || name == "v_subrev_u32";
  if (addsOrSubtracts && !target.has(Feature::CarrylessAdd)) name.insert(name.rfind('_'), "_co");

  // A suffix marks what a mnemonic means on older targets.
  const bool takesAngle = name.starts_with("v_sin_") || name.starts_with("v_cos_");
  if (takesAngle && target.generation == Generation::Gfx8) name += "_bounded";
  const bool sinceCdna3OrRdna3 = target.has(Feature::ArchitectedScratch);
  if ((name == "s_max_i32" || name == "s_max_u32") && !sinceCdna3OrRdna3) name += "_strict";
  return name;
}

}  // namespace

const Definition* findDefinition(std::string_view mnemonic, const Target& target) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, const Definition*> index;
    for (const Definition& definition : allDefinitions()) index[definition.name] = &definition;
    return index;
  }();
  const auto found = byName.find(definedName(mnemonic, target));
  return found == byName.end() ? nullptr : found->second;
}

}  // namespace gcnkit::isa
