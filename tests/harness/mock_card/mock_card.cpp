// Preloaded ahead of the emulator, it renames the devices, so that the harness treats them as cards.
#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#include <dlfcn.h>

#include <cstdio>

// From HIP 6 the function's name is a macro for its symbol.
#define QUOTE(name) #name
#define NEXT(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, QUOTE(function)))

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const hipError_t error = NEXT(hipGetDeviceProperties)(properties, device);
  std::snprintf(properties->name, sizeof properties->name, "mock card");
  return error;
}
