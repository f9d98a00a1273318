#include <rocprim/rocprim.hpp>

#include "primitives.h"

hipError_t primitives::sum(void* storage, size_t& bytes, const int* in, int* out, size_t count) {
  return rocprim::reduce(storage, bytes, in, out, count, rocprim::plus<int>());
}

hipError_t primitives::inclusiveScan(void* storage, size_t& bytes, const int* in, int* out, size_t count) {
  return rocprim::inclusive_scan(storage, bytes, in, out, count, rocprim::plus<int>());
}

hipError_t primitives::radixSort(void* storage, size_t& bytes, const int* in, int* out, size_t count) {
  return rocprim::radix_sort_keys(storage, bytes, in, out, count);
}
