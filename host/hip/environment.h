#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "emu/device.h"
#include "emu/observers/trace_filter.h"
#include "hip/settings.h"
#include "target/target.h"

// Reads the variables of settings.h. These throw InputError for a bad value.
namespace gcnkit::hip {

inline constexpr std::string_view kDefaultArch = "gfx942";

// One for each device, from a target id, a comma list of them, or `all`.
std::vector<TargetId> parseTargets(std::string_view list);
std::vector<TargetId> targetsFromEnvironment();
emu::Settings settingsFromEnvironment();
// Nothing if tracing is off.
std::optional<emu::TraceFilter> traceFromEnvironment();

}  // namespace gcnkit::hip
