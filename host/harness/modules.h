#pragma once

#include <hip/hip_runtime_api.h>

#include <filesystem>
#include <memory>

#include "check/launch_gate.h"
#include "object/assembler.h"
#include "object/code_object.h"

namespace gcnkit {

struct Module {
  std::shared_ptr<const CodeObject> codeObject;
  hipModule_t handle = nullptr;
  mutable LaunchGate gate;
};

// Assembles the source unless this run or the cache has it, and keeps any error for loadModule. Safe to call
// from several threads.
void prepareModule(const std::filesystem::path& source, const AssemblyOptions& options);
// The source, loaded on the current device for the rest of the run. Throws InputError and TestFailure,
// and TestSkipped if the target lacks what the source needs.
const Module& loadModule(const std::filesystem::path& source, const AssemblyOptions& options, int device);

}  // namespace gcnkit
