#pragma once

#include "check/diagnostic.h"

// The environment variables through which the command speaks to the runtime, and the options that set them.
namespace gcnkit::hip {

inline constexpr const char* kArchVariable = "GCNKIT_ARCH";
inline constexpr const char* kJsonVariable = "GCNKIT_JSON";
// Names a file that the runtime appends to after a checker error.
inline constexpr const char* kErrorFileVariable = "GCNKIT_ERROR_FILE";

struct Setting {
  const char* option;
  const char* variable;
  const char* valueName;  // null for a flag, which sets its variable to 1
  const char* help;
};

inline constexpr Setting kThreads{"--threads", "GCNKIT_THREADS", "N",
                                  "Host threads for the emulator (default: one for each CPU)"};
inline constexpr Setting kChecks{"--checks", "GCNKIT_CHECKS", "all|bounds",
                                 "Which run-time checks are on (default: all)"};
inline constexpr Setting kEngine{"--engine", "GCNKIT_ENGINE", "interp|native|cuda",
                                 "Interpret kernels, or compile them for the CPU or an NVIDIA card"};
inline constexpr Setting kGlobalRaces{"--global-races", "GCNKIT_GLOBAL_RACES", nullptr,
                                      "Also look for races between workgroups (slow)"};
inline constexpr Setting kBudget{"--max-instructions", "GCNKIT_MAX_INSTRUCTIONS", "N",
                                 "Stop a workgroup after this many instructions"};
inline constexpr Setting kAllow{"--allow", kAllowVariable, "RULES",
                                "A comma list of checker rules to waive everywhere"};

// Any one of these turns tracing on.
inline constexpr Setting kTrace{"--trace", "GCNKIT_TRACE", nullptr,
                                "Show each instruction that runs, and what it writes"};
inline constexpr Setting kTraceKernel{"--trace-kernel", "GCNKIT_TRACE_KERNEL", "NAME",
                                      "Trace only this kernel"};
inline constexpr Setting kTraceGroup{"--trace-group", "GCNKIT_TRACE_GROUP", "X[,Y[,Z]]",
                                     "Trace only this workgroup"};
inline constexpr Setting kTraceWave{"--trace-wave", "GCNKIT_TRACE_WAVE", "N",
                                    "Trace only this wave of a workgroup"};
inline constexpr Setting kTraceLanes{"--trace-lanes", "GCNKIT_TRACE_LANES", "0-3,17",
                                     "Trace only the values of these lanes"};
inline constexpr Setting kTraceLines{"--trace-lines", "GCNKIT_TRACE_LINES", "[FILE:]10-20,25",
                                     "Trace only these source lines"};

// Every command that runs kernels has these, and a failed test's command to repeat it carries them.
inline constexpr Setting kSettings[] = {kThreads,    kChecks,    kEngine,     kGlobalRaces,
                                        kBudget,     kAllow,     kTrace,      kTraceKernel,
                                        kTraceGroup, kTraceWave, kTraceLanes, kTraceLines};

}  // namespace gcnkit::hip
