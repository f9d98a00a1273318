#pragma once

#include <string_view>
#include <vector>

#include "emu/device.h"
#include "target/target.h"

// The environment variables through which `gcnkit exec` speaks to the runtime.
namespace gcnkit::hip {

inline constexpr const char* kArchVariable = "GCNKIT_ARCH";
inline constexpr const char* kThreadsVariable = "GCNKIT_THREADS";
inline constexpr const char* kChecksVariable = "GCNKIT_CHECKS";
inline constexpr const char* kGlobalRacesVariable = "GCNKIT_GLOBAL_RACES";
inline constexpr const char* kEngineVariable = "GCNKIT_ENGINE";
inline constexpr const char* kBudgetVariable = "GCNKIT_MAX_INSTRUCTIONS";
inline constexpr const char* kJsonVariable = "GCNKIT_JSON";
// Names a file that the runtime appends to after a checker error.
inline constexpr const char* kErrorFileVariable = "GCNKIT_ERROR_FILE";

inline constexpr std::string_view kDefaultArch = "gfx942";
inline constexpr unsigned kMaxThreads = 1024;

// Empty if the variable is not set.
std::string_view variable(const char* name);

// These throw InputError for a bad value.
// One for each device, from a target id, a comma list of them, or `all`.
std::vector<TargetId> parseTargets(std::string_view list);
std::vector<TargetId> targetsFromEnvironment();
emu::Settings settingsFromEnvironment();

}  // namespace gcnkit::hip
