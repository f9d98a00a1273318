#pragma once

#include <hip/hip_runtime_api.h>

#include <string>

#include "harness/failure.h"

namespace gcnkit {

inline void hipCall(hipError_t result, const std::string& what) {
  if (result != hipSuccess) throw TestFailure(what + " failed: " + hipGetErrorName(result));
}

}  // namespace gcnkit
