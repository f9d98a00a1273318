// Prints macros/targets.inc, the macros' copy of the table of targets.
#include <fmt/core.h>

#include <string>

#include "target/target.h"

namespace {

// The digits of a name such as gfx90a end in the minor version and the stepping, one hexadecimal digit each.
int versionDigit(const gcnkit::Target& target, std::size_t fromEnd) {
  return std::stoi(std::string(1, target.name[target.name.size() - fromEnd]), nullptr, 16);
}

}  // namespace

int main() {
  fmt::print(
      "; Generated from host/target/target.cpp by `cmake --build build -t regenerate`. Do not edit.\n\n");
  fmt::print(".set .Lgcnkit.version, .amdgcn.gfx_generation_number * 10000 + ");
  fmt::print(".amdgcn.gfx_generation_minor * 100 + .amdgcn.gfx_generation_stepping\n");
  std::string names;
  int index = 0;
  for (const gcnkit::Target& target : gcnkit::allTargets()) {
    const int generation = static_cast<int>(target.generation);
    fmt::print(".{} .Lgcnkit.version == {}{:02}{:02}  ; {}\n", index == 0 ? "if" : "elseif", generation,
               versionDigit(target, 2), versionDigit(target, 1), target.name);
    fmt::print("  .set .Lgcnkit.column, {}\n", gcnkit::allTargets().size() - ++index);
    fmt::print("  .set target_generation, {}\n", generation);
    fmt::print("  .set target_sgprs, {}\n", target.sgprs);
    fmt::print("  .set target_lds_bytes, {}\n", target.ldsBytes);
    fmt::print("  .set target_buffer_word3, {:#010x}\n", target.rawBufferWord3);
    names += fmt::format(" {}", target.name);
  }
  fmt::print(
      ".else\n  .error \"the gcnkit macros do not know this target; -mcpu can be{}\"\n  .end\n.endif\n",
      names);
  fmt::print("\n; One binary digit a target, in the order above.\n");
  for (const gcnkit::FeatureRow& row : gcnkit::allFeatures()) {
    std::string digits;
    for (const gcnkit::Target& target : gcnkit::allTargets()) digits += target.has(row.feature) ? '1' : '0';
    fmt::print(".set {:<32} (0b{} >> .Lgcnkit.column) & 1\n", fmt::format("has_{},", row.name), digits);
  }
}
