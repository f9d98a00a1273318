#pragma once

#include <optional>

#include "emu/observers/trace_filter.h"

namespace gcnkit::hip {

// Any one of these turns tracing on.
inline constexpr const char* kTraceVariable = "GCNKIT_TRACE";
inline constexpr const char* kTraceKernelVariable = "GCNKIT_TRACE_KERNEL";
inline constexpr const char* kTraceGroupVariable = "GCNKIT_TRACE_GROUP";
inline constexpr const char* kTraceWaveVariable = "GCNKIT_TRACE_WAVE";
inline constexpr const char* kTraceLanesVariable = "GCNKIT_TRACE_LANES";
inline constexpr const char* kTraceLinesVariable = "GCNKIT_TRACE_LINES";

// Nothing if tracing is off. Throws InputError for a bad value.
std::optional<emu::TraceFilter> traceFromEnvironment();

}  // namespace gcnkit::hip
