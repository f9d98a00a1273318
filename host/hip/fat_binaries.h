#pragma once

#include "hip/runtime.h"

// The kernels and variables that compiled programs register as they start, each under an address in the
// host's code. A fat binary is loaded on a device when one of them is first used there.
namespace gcnkit::hip {

hipFunction_t registeredFunction(const void* hostFunction, Gpu& gpu);
std::span<std::byte> registeredVariable(const void* hostVariable, Gpu& gpu);

}  // namespace gcnkit::hip
