#include "instructions/conditions.h"

#include <fmt/core.h>

#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::cases {

using namespace snippet;

namespace {

// The first and last target that a target's or a generation's name covers.
std::pair<const Target*, const Target*> targetsNamed(std::string_view name) {
  std::pair<const Target*, const Target*> range;
  for (const Target& target : allTargets()) {
    if (name != target.name && name != fmt::format("gfx{}", static_cast<int>(target.generation))) continue;
    range = {range.first ? range.first : &target, &target};
  }
  if (!range.first) throw InputError(fmt::format("'{}' is not a target, generation or feature", name));
  return range;
}

bool holds(const Dialect& dialect, std::string_view name) {
  if (consume(name, "!")) return !holds(dialect, name);
  if (name == "w32") return dialect.waveSize == 32;
  if (name == "w64") return dialect.waveSize == 64;
  if (name == "emu") return dialect.emulated;
  for (const FeatureRow& row : allFeatures()) {
    if (row.name == name) return dialect.target->has(row.feature);
  }
  const auto dots = name.find("..");
  const auto from = name.substr(0, dots);
  const auto to = dots == name.npos ? name : name.substr(dots + 2);
  const Target* first = dots == 0 ? &allTargets().front() : targetsNamed(from).first;
  const Target* last = to.empty() ? &allTargets().back() : targetsNamed(to).second;
  return first <= dialect.target && dialect.target <= last;
}

}  // namespace

bool satisfies(const Dialect& dialect, std::string_view condition) {
  bool all = true;  // every name is looked at, so that a misspelt one is always found
  for (const std::string& term : words(condition)) {
    bool any = false;
    for (const std::string& name : split(term, ',')) any |= holds(dialect, name);
    all &= any;
  }
  return all;
}

std::vector<Dialect> dialectsOf(const Target& target, bool emulated) {
  if (!target.has(Feature::Wave32)) return {{&target, 64, emulated}};
  return {{&target, 32, emulated}, {&target, 64, emulated}};
}

std::vector<Dialect> allDialects() {
  std::vector<Dialect> dialects;
  for (const Target& target : allTargets()) {
    for (const Dialect& dialect : dialectsOf(target, true)) dialects.push_back(dialect);
  }
  return dialects;
}

}  // namespace gcnkit::cases
