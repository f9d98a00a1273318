// Reports which of the instructions that LLVM accepts for each target the emulator runs.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "emu/lower/families.h"
#include "samples.h"

namespace gcnkit {
namespace {

constexpr double kGoal = 98;

// clang-format off
constexpr std::string_view kOutOfScope[] = {
    // Graphics
    "image_", "exp", "v_interp_", "lds_param_load", "lds_direct_load", "ds_param_load", "ds_direct_load", "ds_bvh_",
    "v_screen_partition_", "s_endpgm_ordered_ps_done",
    // GDS
    "ds_gws_", "ds_ordered_count", "ds_add_gs_reg_rtn", "ds_sub_gs_reg_rtn",
    // For the trap handler only
    "s_rfe_", "s_endpgm_saved",
};
// clang-format on

// tfe asks for the status of a partly resident texture.
bool inScope(const isa::Instruction& instruction) {
  return std::ranges::none_of(kOutOfScope,
                              [&](auto prefix) { return instruction.mnemonic.starts_with(prefix); }) &&
         instruction.findModifier("gds") == nullptr && instruction.findModifier("tfe") == nullptr;
}

std::optional<std::string> refusalOf(const Target& target, const isa::Instruction& instruction) {
  constexpr u32 kKeepDenormals = 0xf0;
  const KernelDescriptor descriptor{
      .waveSize = target.defaultWaveSize(), .vgprs = 256, .agprs = 256, .sgprs = 112};
  emu::Block block;
  try {
    emu::lowerInstruction(
        {.target = target, .descriptor = descriptor, .mode = kKeepDenormals, .imageAddress = 0}, instruction,
        block);
    return std::nullopt;
  } catch (const emu::Refusal& refusal) {
    return refusal.message;
  }
}

// A mnemonic runs if every form of it does.
bool report(const Target& target, bool explain, bool list) {
  std::set<std::string> wanted;
  std::set<std::string> all;
  std::map<std::string, std::string> refused;
  bool sound = true;
  for (const Form& form : sampleInstructions(target, target.defaultWaveSize())) {
    const isa::Instruction& instruction = form.front();
    const bool runs =
        std::ranges::any_of(form, [&](const auto& sample) { return !refusalOf(target, sample); });
    const std::optional<std::string> refusal = runs ? std::nullopt : refusalOf(target, instruction);
    all.insert(instruction.mnemonic);
    if (inScope(instruction)) {
      wanted.insert(instruction.mnemonic);
      if (refusal) refused.try_emplace(instruction.mnemonic, *refusal);
    } else if (!refusal) {
      fmt::print("{}: `{}` is out of scope, but is not refused\n", target.name, instruction.text);
      sound = false;
    }
  }

  const std::size_t running = wanted.size() - refused.size();
  const double share = 100.0 * static_cast<double>(running) / static_cast<double>(wanted.size());
  fmt::print("{:8} {:5} of {:5} run ({:.1f}%), {} out of scope", target.name, running, wanted.size(), share,
             all.size() - wanted.size());
  if (!refused.empty()) fmt::print("; refused:");
  for (const auto& [mnemonic, why] : refused)
    fmt::print("{}{}", explain ? "\n  " : " ", explain ? why : mnemonic);
  fmt::print("\n");
  if (list) {
    for (const std::string& mnemonic : all) fmt::print("{}\n", mnemonic);
  }
  return sound && share >= kGoal;
}

}  // namespace
}  // namespace gcnkit

int main(int count, char** words) try {
  std::vector<std::string_view> arguments(words + 1, words + count);
  const bool explain = std::erase(arguments, "--missing") != 0;
  const bool list = std::erase(arguments, "--list") != 0;
  if (arguments.empty()) {
    for (const gcnkit::Target& target : gcnkit::allTargets()) arguments.push_back(target.name);
  }
  bool passed = true;
  for (const std::string_view name : arguments)
    passed &= gcnkit::report(*gcnkit::TargetId::parse(name).target, explain, list);
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\nusage: gcnkit-coverage [--missing] [--list] [TARGET...]\n", error.what());
  return 2;
}
