// Built by the project's own clang, for every target, with none of ROCm's device headers or libraries.
#include "compiled.h"

#define GLOBAL __attribute__((address_space(1)))

namespace {

// Where code object version 5 has these among the hidden arguments.
constexpr int kPrintfBuffer = 72;
constexpr int kHostcallBuffer = 80;

template <class T>
__device__ GLOBAL T* hiddenPointer(int offset) {
  return (GLOBAL T*)((const unsigned long*)__builtin_amdgcn_implicitarg_ptr())[offset / 8];
}

}  // namespace

extern "C" __device__ int printf(const char*, ...);

// clang calls this for room in the printf buffer.
extern "C" __device__ __attribute__((used)) GLOBAL char* __printf_alloc(unsigned bytes) {
  GLOBAL unsigned* header = hiddenPointer<unsigned>(kPrintfBuffer);
  return (GLOBAL char*)(header + 2) + __atomic_fetch_add(header, bytes, __ATOMIC_RELAXED);
}

__constant__ int table[compiled::kTableSize] = {1, 2, 3, 4};
__device__ int total = 100;
__attribute__((managed)) int counter = 7;

__global__ void numberItems(compiled::Pair pair, double* out, unsigned width, unsigned height) {
  const unsigned x = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() +
                     __builtin_amdgcn_workitem_id_x();
  const unsigned y = __builtin_amdgcn_workgroup_id_y() * __builtin_amdgcn_workgroup_size_y() +
                     __builtin_amdgcn_workitem_id_y();
  const unsigned z = __builtin_amdgcn_workgroup_id_z() * __builtin_amdgcn_workgroup_size_z() +
                     __builtin_amdgcn_workitem_id_z();
  const unsigned index = (z * height + y) * width + x;
  out[index] = index * pair.small + pair.large;
}

__global__ __attribute__((amdgpu_flat_work_group_size(1, 256))) void reverse(int* values, unsigned count) {
  extern __shared__ int staged[];
  const unsigned index = __builtin_amdgcn_workitem_id_x();
  staged[index] = values[index];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  values[index] = staged[count - 1 - index];
}

__global__ void addTable() {
  for (const int value : table) total += value;
  counter = total;
}

__global__ void printBuffered(const char* word) {
  printf("%d|%5.2f|%-6s|%llx|%hhx|%*c|%%\n", -3, 1.5, word, 1ULL << 40, (char)-1, 3, 'z');
  printf(word);
}

__global__ void callHost(unsigned service, bool loop) {
  GLOBAL unsigned long* buffer = hiddenPointer<unsigned long>(kHostcallBuffer);
  auto* header = (GLOBAL unsigned long*)buffer[0] + 3;
  header[0] = loop;
  header[1] = !loop;
  header[2] = service;
  __atomic_store_n(buffer + 4, 1, __ATOMIC_SEQ_CST);
  __builtin_amdgcn_s_sendmsg(1, 0);
}

void compiled::numberItems(dim3 grid, dim3 block, hipStream_t stream, Pair pair, double* out) {
  ::numberItems<<<grid, block, 0, stream>>>(pair, out, grid.x * block.x, grid.y * block.y);
}
void compiled::reverse(int* values, unsigned count) {
  ::reverse<<<1, count, count * sizeof(int)>>>(values, count);
}
void compiled::addTable() { ::addTable<<<1, 1>>>(); }
void compiled::printBuffered(const char* word) { ::printBuffered<<<1, 1>>>(word); }
void compiled::callHost(unsigned service, bool loop) { ::callHost<<<1, 1>>>(service, loop); }

const void* compiled::reverseKernel() { return (const void*)::reverse; }
const void* compiled::table() { return &::table; }
const void* compiled::total() { return &::total; }
int& compiled::counter() { return ::counter; }
