// Stands in for ROCm's runtime, with one card of the target that $MOCK_CARD names, or none.
#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#include <cstdio>
#include <cstdlib>

hipError_t hipGetDeviceCount(int* count) {
  *count = std::getenv("MOCK_CARD") ? 1 : 0;
  return *count ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int) {
  std::snprintf(properties->name, sizeof properties->name, "mock card");
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", std::getenv("MOCK_CARD"));
  return hipSuccess;
}
