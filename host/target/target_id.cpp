#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "target/input_error.h"
#include "target/target.h"

namespace gcnkit {
namespace {

struct Setting {
  std::string_view name;
  Feature feature;
  std::optional<bool> TargetId::* value;
};
constexpr Setting kSettings[] = {{"sramecc", Feature::Sramecc, &TargetId::sramecc},
                                 {"xnack", Feature::Xnack, &TargetId::xnack}};

void applySetting(TargetId& id, std::string_view word) {
  for (const Setting& setting : kSettings) {
    if (word != fmt::format("{}+", setting.name) && word != fmt::format("{}-", setting.name)) continue;
    if (!id.target->has(setting.feature)) {
      throw InputError(fmt::format("{} has no {} setting", id.target->name, setting.name));
    }
    if (id.*setting.value) throw InputError(fmt::format("the target id gives {} twice", setting.name));
    id.*setting.value = word.back() == '+';
    return;
  }
  throw InputError(
      fmt::format("unknown target setting '{}'; there are sramecc+, sramecc-, xnack+ and xnack-", word));
}

// Empty if none is near.
std::string suggestionFor(llvm::StringRef typed) {
  constexpr unsigned kMostEdits = 3;
  const auto distance = [&](const Target& target) {
    const llvm::StringRef name = target.name;
    const auto shared = std::ranges::mismatch(typed, name).in2 - name.begin();
    return std::pair(typed.edit_distance_insensitive(name, true, kMostEdits), -shared);
  };
  const Target& nearest = *std::ranges::min_element(allTargets(), {}, distance);
  return distance(nearest).first <= kMostEdits ? fmt::format(" (did you mean {}?)", nearest.name) : "";
}

}  // namespace

TargetId TargetId::parse(std::string_view text) {
  std::size_t end = text.find(':');
  TargetId id{.target = findTarget(text.substr(0, end))};
  if (id.target == nullptr) {
    std::string known;
    for (const Target& target : allTargets()) known += fmt::format(" {}", target.name);
    throw InputError(fmt::format("unknown target '{}'{}; the targets are{}", text.substr(0, end),
                                 suggestionFor(text.substr(0, end)), known));
  }
  while (end != std::string_view::npos) {
    text.remove_prefix(end + 1);
    end = text.find(':');
    applySetting(id, text.substr(0, end));
  }
  return id;
}

std::string TargetId::text() const {
  std::string result(target->name);
  for (const Setting& setting : kSettings) {
    if (const auto& on = this->*setting.value) result += fmt::format(":{}{}", setting.name, *on ? '+' : '-');
  }
  return result;
}

bool TargetId::runsOn(const TargetId& device) const {
  for (const Setting& setting : kSettings) {
    const auto& needed = this->*setting.value;
    const auto& given = device.*setting.value;
    if (needed && given && needed != given) return false;
  }
  return target == device.target;
}

}  // namespace gcnkit
