#pragma once

#include <hip/hip_runtime_api.h>

// rocPRIM's device-wide algorithms, from primitives.hip. With no storage, each only says how much it needs.
namespace primitives {

hipError_t sum(void* storage, size_t& bytes, const int* in, int* out, size_t count);
hipError_t inclusiveScan(void* storage, size_t& bytes, const int* in, int* out, size_t count);
hipError_t radixSort(void* storage, size_t& bytes, const int* in, int* out, size_t count);

}  // namespace primitives
