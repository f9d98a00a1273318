#include "hip/environment.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <limits>
#include <utility>

#include "target/availability.h"
#include "target/input_error.h"

namespace gcnkit::hip {
namespace {

std::uint64_t countFrom(const char* name, std::string_view option, std::uint64_t unset, std::uint64_t most) {
  const std::string_view text = variable(name);
  if (text.empty()) return unset;
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count == 0 || count > most) {
    throw InputError(
        fmt::format("{} ({}) must be a whole number from 1 to {}, not '{}'", option, name, most, text));
  }
  return count;
}

emu::Engine engineFromEnvironment() {
  const std::string_view text = variable(kEngineVariable);
  if (text.empty()) return emu::Engine::Automatic;
  if (text == "interp") return emu::Engine::Interpreter;
  if (text == "native") return emu::Engine::Native;
  if (text == "cuda") return emu::Engine::Cuda;
  throw InputError(
      fmt::format("--engine ({}) must be interp, native or cuda, not '{}'", kEngineVariable, text));
}

emu::Checks checksFromEnvironment(emu::Engine engine) {
  const std::string_view text = variable(kChecksVariable);
  const bool compiled = engine == emu::Engine::Native || engine == emu::Engine::Cuda;
  if (text == "bounds" || (text.empty() && compiled)) return emu::Checks::Bounds;
  if (text == "all" && compiled) {
    throw InputError(
        fmt::format("--checks all needs the interpreter: the {} engine has only the static and bounds checks",
                    variable(kEngineVariable)));
  }
  if (text.empty() || text == "all") return emu::Checks::All;
  throw InputError(fmt::format("--checks ({}) must be all or bounds, not '{}'", kChecksVariable, text));
}

std::vector<TargetId> targetsIn(std::string_view list) {
  std::vector<TargetId> ids;
  if (list == "all") {
    for (const Target& target : allTargets()) {
      if (isAvailable(target)) ids.push_back({.target = &target});
    }
    return ids;
  }
  for (;;) {
    const std::size_t comma = list.find(',');
    ids.push_back(TargetId::parse(list.substr(0, comma)));
    requireAvailable(*ids.back().target);
    if (comma == std::string_view::npos) return ids;
    list.remove_prefix(comma + 1);
  }
}

}  // namespace

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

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
  const std::string_view list = variable(kArchVariable);
  return targetsIn(list.empty() ? kDefaultArch : list);
}

emu::Settings settingsFromEnvironment() {
  emu::Settings settings;
  settings.threads = countFrom(kThreadsVariable, "--threads", settings.threads, kMaxThreads);
  settings.engine = engineFromEnvironment();
  settings.checks = checksFromEnvironment(settings.engine);
  settings.globalRaces = variable(kGlobalRacesVariable) == "1";
  if (settings.globalRaces && settings.checks != emu::Checks::All)
    throw InputError("--global-races needs --checks all, and the interpreter");
  settings.instructionBudget = countFrom(kBudgetVariable, "--max-instructions", settings.instructionBudget,
                                         std::numeric_limits<std::int64_t>::max());
  return settings;
}

}  // namespace gcnkit::hip
