// Lets one C file build as a GPU kernel and as a host function of the same name and arguments.
#pragma once

#include <stdint.h>

#ifdef __AMDGCN__
#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define GLOBAL __attribute__((address_space(1)))
#define LDS static __attribute__((address_space(3), loader_uninitialized))
#define LOCAL_ID __builtin_amdgcn_workitem_id_x()
#define GROUP_ID __builtin_amdgcn_workgroup_id_x()
#define GROUP_SIZE 256
#define BARRIER()                                          \
  do {                                                     \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
    __builtin_amdgcn_s_barrier();                          \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); \
  } while (0)
#define FOR_EACH(i, n)                                                                                  \
  for (uint32_t i = GROUP_ID * GROUP_SIZE + LOCAL_ID, stride = __builtin_amdgcn_grid_size_x(); i < (n); \
       i += stride)
#define FOR_EACH_CHAIN FOR_EACH
#else
#define KERNEL void
#define GLOBAL
#define FOR_EACH(i, n) for (uint64_t i = 0; i < (n); ++i)
#ifdef TUNED
// With one vector in flight, as clang leaves it, a dependent chain runs at the CPU's latency and not at its
// peak.
#define FOR_EACH_CHAIN(i, n) _Pragma("clang loop vectorize(enable) interleave_count(8)") FOR_EACH(i, n)
#else
#define FOR_EACH_CHAIN(i, n) _Pragma("clang loop vectorize(enable)") FOR_EACH(i, n)
#endif
#endif

#ifdef TUNED
#define NAMED(name) name##_tuned
#else
#define NAMED(name) name
#endif

// Every workload takes an output, two inputs, a size and three values that the compiler cannot see.
#define WORKLOAD(name, Out, In)                                                                          \
  KERNEL NAMED(name)(GLOBAL Out* restrict out, const GLOBAL In* restrict a, const GLOBAL In* restrict b, \
                     uint32_t n, uint32_t p0, uint32_t p1, uint32_t p2)
