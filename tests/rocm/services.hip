#include <hip/hip_runtime.h>

#include <cassert>

#include "services.h"

__global__ void printNumbers(int* lengths) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  lengths[index] = printf("%u\n", index);
}

__global__ void printConversions(const char* text) {
  printf("%+d %#x %lu %.3e %.2s|%8s|%*c %%\n", 5, 0x1ff, ~0UL, 1234.5f, "cut", text, -2, 'z');
}

__global__ void assertPositive(int value) { assert(value > 0); }

void services::printNumbers(unsigned groups, unsigned groupSize, int* lengths) {
  hipLaunchKernelGGL(::printNumbers, groups, groupSize, 0, nullptr, lengths);
}
void services::printConversions(const char* text) { ::printConversions<<<1, 1>>>(text); }
void services::assertPositive(int value) { ::assertPositive<<<1, 1>>>(value); }
