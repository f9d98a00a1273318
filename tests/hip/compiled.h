#pragma once

#include <hip/hip_runtime_api.h>

// The host's side of compiled.hip.
namespace compiled {

inline constexpr int kTableSize = 4;
struct Pair {
  char small;
  double large;
};

// out[i] = i * pair.small + pair.large, with i counted over all three axes.
void numberItems(dim3 grid, dim3 block, hipStream_t stream, Pair pair, double* out);
// Reverses `count` values through dynamic LDS.
void reverse(int* values, unsigned count);
// total += the sum of the constant table, and then counter = total.
void addTable();
void printBuffered(const char* word);
// Puts a packet of this service on the hostcall buffer's ready stack, linked to itself if `loop`.
void callHost(unsigned service, bool loop);

const void* reverseKernel();
const void* table();
const void* total();
int& counter();

}  // namespace compiled
