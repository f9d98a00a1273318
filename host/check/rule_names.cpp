#include "check/rule_names.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

// clang-format off
constexpr std::string_view kRuleNames[] = {
    // docs/checks.md
    "wait", "barrier-store", "spare-wait", "register-count", "lds-size", "lds-m0", "scratch-size", "argument-size",
    "argument-store", "scalar-alignment", "metadata", "wave-size", "unset", "disabled-id", "xnack-replay",
    "runs-off-end", "bad-instruction", "unknown-jump", "unknown-rule",
    // docs/hazards.md
    "hazard-sgpr-memory", "hazard-lane-select", "hazard-div-fmas", "hazard-zero-flag", "hazard-sgpr-read",
    "hazard-carry", "hazard-dpp", "hazard-readlane", "hazard-permlane", "hazard-m0", "hazard-hwreg",
    "hazard-store-data", "hazard-transcendental", "hazard-partial-result", "hazard-dot", "hazard-wide-shift",
    "hazard-matrix", "hazard-exec-forwarding", "hazard-sgpr-reuse", "hazard-vgpr-release", "spare-nop",
    // docs/run-time-checks.md
    "bounds", "alignment", "resource", "registers", "unwritten", "undefined", "lds-race", "lds-same-value",
    "lds-barrier", "lds-direct", "global-race", "global-same-value", "endless", "group-size", "launch", "arguments",
    "unlisted-arguments",
    // What else the emulator says of a kernel
    "control", "engine", "exec", "format", "hostcall", "matrix", "printf", "trap", "unsupported",
};
// clang-format on

auto allowedRules() {
  return llvm::map_range(llvm::split(environmentVariable(kAllowVariable), ','),
                         [](llvm::StringRef name) { return std::string_view(name.trim()); });
}

}  // namespace

bool isRule(std::string_view name) { return llvm::is_contained(kRuleNames, name); }

std::string describeUnknownRule(std::string_view name) {
  constexpr std::size_t kLongestCompared = 64;
  const llvm::StringRef given = name.substr(0, kLongestCompared);
  // A part of a name, such as dpp, is nearer than any number of edits says.
  const auto distance = [&](llvm::StringRef rule) {
    const bool shares = rule.contains_insensitive(given) || given.contains_insensitive(rule);
    const unsigned edits = rule.edit_distance_insensitive(given);
    return std::pair(edits > 2 && !shares, edits);
  };
  return fmt::format("there is no rule '{}'; the nearest is '{}'", name,
                     *std::ranges::min_element(kRuleNames, {}, distance));
}

bool isAllowedEverywhere(std::string_view rule) {
  return !rule.empty() && llvm::is_contained(allowedRules(), rule);
}

void checkAllowedRules() {
  for (const std::string_view name : allowedRules()) {
    if (!name.empty() && !isRule(name))
      throw InputError(fmt::format("--allow ({}): {}", kAllowVariable, describeUnknownRule(name)));
  }
}

}  // namespace gcnkit
