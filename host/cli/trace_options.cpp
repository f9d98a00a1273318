#include "cli/trace_options.h"

#include <cstdlib>

#include "hip/trace_settings.h"

namespace gcnkit::cli {

void TraceOptions::declare(Options& options) {
  options.flag("--trace", all_, "Show each instruction that runs, and what it writes");
  options.optional("--trace-kernel", "NAME", kernel_, "Trace only this kernel");
  options.optional("--trace-group", "X[,Y[,Z]]", group_, "Trace only this workgroup");
  options.optional("--trace-wave", "N", wave_, "Trace only this wave of a workgroup");
  options.optional("--trace-lanes", "0-3,17", lanes_, "Trace only the values of these lanes");
  options.optional("--trace-lines", "[FILE:]10-20,25", lines_, "Trace only these source lines");
}

void TraceOptions::exportSettings() const {
  for (const auto& [name, value] : {std::pair{hip::kTraceVariable, std::string(all_ ? "1" : "")},
                                    {hip::kTraceKernelVariable, kernel_},
                                    {hip::kTraceGroupVariable, group_},
                                    {hip::kTraceWaveVariable, wave_},
                                    {hip::kTraceLanesVariable, lanes_},
                                    {hip::kTraceLinesVariable, lines_}}) {
    if (!value.empty()) setenv(name, value.c_str(), 1);
  }
  hip::traceFromEnvironment();  // refuses a bad value before anything starts
}

}  // namespace gcnkit::cli
