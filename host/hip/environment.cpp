#include "hip/environment.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "check/rule_names.h"
#include "support/counts.h"
#include "support/text.h"
#include "target/availability.h"
#include "target/input_error.h"

namespace gcnkit::hip {
namespace {

constexpr unsigned kMaxThreads = 1024;

std::string_view valueOf(const Setting& setting) { return environmentVariable(setting.variable); }

std::string nameOf(const Setting& setting) {
  return fmt::format("{} ({})", setting.option, setting.variable);
}

[[noreturn]] void refuse(const Setting& setting, std::string_view form) {
  throw InputError(fmt::format("{} takes {}, not '{}'", nameOf(setting), form, valueOf(setting)));
}

std::uint64_t countFrom(const Setting& setting, std::uint64_t unset, std::uint64_t most) {
  return valueOf(setting).empty() ? unset : parseCount(valueOf(setting), 1, most, nameOf(setting));
}

emu::Engine engineFromEnvironment() {
  const std::string_view text = valueOf(kEngine);
  if (text.empty()) return emu::Engine::Automatic;
  if (text == "interp") return emu::Engine::Interpreter;
  if (text == "native") return emu::Engine::Native;
  if (text == "cuda") return emu::Engine::Cuda;
  refuse(kEngine, "interp, native or cuda");
}

emu::Checks checksFromEnvironment(emu::Engine engine) {
  const std::string_view text = valueOf(kChecks);
  const bool compiled = engine == emu::Engine::Native || engine == emu::Engine::Cuda;
  if (text == "bounds" || (text.empty() && compiled)) return emu::Checks::Bounds;
  if (text == "all" && compiled) {
    throw InputError(
        fmt::format("--checks all needs the interpreter: the {} engine has only the static and bounds checks",
                    valueOf(kEngine)));
  }
  if (text.empty() || text == "all") return emu::Checks::All;
  refuse(kChecks, "all or bounds");
}

std::vector<TargetId> targetsIn(std::string_view list) {
  std::vector<TargetId> ids;
  if (list == "all") {
    for (const Target& target : allTargets()) {
      if (isAvailable(target)) ids.push_back({.target = &target});
    }
    return ids;
  }
  for (const std::string_view id : splitAt(list, ','))
    requireAvailable(*ids.emplace_back(TargetId::parse(id)).target);
  return ids;
}

std::array<std::uint32_t, 3> tracedGroup() {
  std::array<std::uint32_t, 3> group{};
  for (std::size_t axis = 0; const std::string_view part : splitAt(valueOf(kTraceGroup), ',')) {
    const auto id = readCount(part, UINT32_MAX);
    if (!id || axis == group.size()) refuse(kTraceGroup, "X, X,Y or X,Y,Z");
    group[axis++] = *id;
  }
  return group;
}

std::uint64_t tracedLanes() {
  std::uint64_t lanes = 0;
  for (const auto [first, last] : readRanges(valueOf(kTraceLanes), 63))
    lanes |= (2ULL << last) - (1ULL << first);
  if (lanes == 0) refuse(kTraceLanes, "lanes from 0 to 63, as in 0-3,17");
  return lanes;
}

void readTracedLines(emu::TraceFilter& filter) {
  std::string_view lines = valueOf(kTraceLines);
  if (const std::size_t colon = lines.rfind(':'); colon != std::string_view::npos) {
    filter.file = lines.substr(0, colon);
    lines.remove_prefix(colon + 1);
  }
  for (const auto [first, last] : readRanges(lines, UINT32_MAX)) filter.lines.push_back({first, last});
  if (filter.lines.empty()) refuse(kTraceLines, "lines as in 10-20,25 or FILE:10-20");
}

}  // namespace

std::vector<TargetId> parseTargets(std::string_view list) {
  static bool told = false;
  if (list == "all" && !std::exchange(told, true)) {
    for (const Target& target : allTargets()) {
      if (!isAvailable(target)) fmt::print(stderr, "gcnkit: note: {}\n", unavailableMessage(target));
    }
  }
  return targetsIn(list);
}

std::vector<TargetId> targetsFromEnvironment() {
  const std::string_view list = environmentVariable(kArchVariable);
  return targetsIn(list.empty() ? kDefaultArch : list);
}

emu::Settings settingsFromEnvironment() {
  checkAllowedRules();
  emu::Settings settings;
  settings.threads = countFrom(kThreads, settings.threads, kMaxThreads);
  settings.engine = engineFromEnvironment();
  settings.checks = checksFromEnvironment(settings.engine);
  settings.globalRaces = valueOf(kGlobalRaces) == "1";
  if (settings.globalRaces && settings.checks != emu::Checks::All)
    throw InputError("--global-races needs --checks all, and the interpreter");
  settings.instructionBudget = countFrom(kBudget, settings.instructionBudget, INT64_MAX);
  return settings;
}

std::optional<emu::TraceFilter> traceFromEnvironment() {
  const auto isSet = [](const Setting& setting) { return !valueOf(setting).empty(); };
  if (valueOf(kTrace) != "1" &&
      std::ranges::none_of(std::array{kTraceKernel, kTraceGroup, kTraceWave, kTraceLanes, kTraceLines},
                           isSet))
    return std::nullopt;
  emu::TraceFilter filter{.kernel = std::string(valueOf(kTraceKernel))};
  if (isSet(kTraceGroup)) filter.group = tracedGroup();
  if (isSet(kTraceWave)) filter.wave = readCount(valueOf(kTraceWave), 31);
  if (isSet(kTraceWave) && !filter.wave) refuse(kTraceWave, "a number from 0 to 31");
  if (isSet(kTraceLanes)) filter.lanes = tracedLanes();
  if (isSet(kTraceLines)) readTracedLines(filter);
  return filter;
}

}  // namespace gcnkit::hip
