#pragma once

#include <hip/hip_runtime_api.h>

#include <string>

#include "harness/run.h"

namespace gcnkit {

inline void hipCall(hipError_t result, const std::string& what) {
  if (result != hipSuccess) throw TestFailure(what + " failed: " + hipGetErrorName(result));
}

struct Module;
struct Kernel;

// The emulator's runtime does this itself. ROCm's would run a faulty kernel, which can hang the card.
void checkBeforeCard(const Module& module, const Kernel& kernel, const Grid& grid);
// Launches and waits. Returns the seconds between events on either side of the kernel.
double runToEnd(hipFunction_t function, const Grid& grid, std::vector<Argument>& arguments);

}  // namespace gcnkit
