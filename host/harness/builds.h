#pragma once

#include <filesystem>

#include "harness/module.h"
#include "harness/run.h"

namespace gcnkit {

// Assembles the source unless this run or the cache has it, and keeps any error for loadModule. Safe to call
// from several threads.
void prepareModule(const std::filesystem::path& source, const AssemblyOptions& options);

// The source, loaded on the platform's device for the rest of the run. That must be HIP's current one. Throws
// InputError and TestFailure, and TestSkipped if the target lacks what the source needs.
const Module& loadModule(const std::filesystem::path& source, const AssemblyOptions& options,
                         const Platform& platform);

}  // namespace gcnkit
