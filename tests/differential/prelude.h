// What every random program includes. Only the ids, barriers and lane exchanges differ between host and GPU.
#pragma once

#include "data.h"

#define VECTORS(T)                                     \
  typedef T T##x2 __attribute__((ext_vector_type(2))); \
  typedef T T##x3 __attribute__((ext_vector_type(3))); \
  typedef T T##x4 __attribute__((ext_vector_type(4)));
EACH_TYPE(VECTORS)
typedef unsigned __int128 u128;
typedef __int128 i128;

#define CONVERT(T, x) __builtin_convertvector(x, T)
#define REINTERPRET(To, From, x) \
  (((union {                     \
     From from;                  \
     To to;                      \
   }){.from = (x)})              \
       .to)
#define LOAD(T, pointer, bytes)                \
  ({                                           \
    T loaded = 0;                              \
    __builtin_memcpy(&loaded, pointer, bytes); \
    loaded;                                    \
  })
// An index for two elements. With `& 1`, clang 22 can select the wrong one.
#define ONE_BIT(x) ((x) * 0x9e3779b1U >> 31)
#define NOINLINE static __attribute__((noinline))

// These take operands of one type, which small integers would lose by promotion.
#define BINARY(name, a, b) __builtin_elementwise_##name(a, b)
#define MIN(a, b) BINARY(min, a, b)
#define MAX(a, b) BINARY(max, a, b)
#define FMA __builtin_elementwise_fma
#define ABS __builtin_elementwise_abs

#ifdef __AMDGCN__

#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define GLOBAL __attribute__((address_space(1)))
#define CONSTANT __attribute__((address_space(4)))
#define LDS static __attribute__((address_space(3), loader_uninitialized))
#define SHAPE(program, x, y, z)
#define LOCAL_X __builtin_amdgcn_workitem_id_x()
#define LOCAL_Y __builtin_amdgcn_workitem_id_y()
#define LOCAL_Z __builtin_amdgcn_workitem_id_z()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GROUP_WIDTH(known) __builtin_amdgcn_workgroup_size_x()
#define BARRIER()                                          \
  do {                                                     \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
    __builtin_amdgcn_s_barrier();                          \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); \
  } while (0)
#define SAME_IN_ALL_LANES(x) (u32) __builtin_amdgcn_readfirstlane((u32)(x))
#define THROUGH_BFLOAT(x) (f32)(__bf16)(x)

// Lanes exchange values within each 32, so that the wave size does not show.
#define UPPER_HALF (__builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)) & 32)
#define SHUFFLE(x, lane) (u32) __builtin_amdgcn_ds_bpermute((UPPER_HALF | (lane) & 31) * 4, x)
#define SHUFFLE_XOR(x, mask) (u32) __builtin_amdgcn_ds_swizzle(x, (mask) << 10 | 31)
#define ROTATE_ROW(x, lanes) (u32) __builtin_amdgcn_update_dpp(0, (i32)(x), 0x120 + (lanes), 0xf, 0xf, 1)
#define BALLOT(condition) (u32)(__builtin_amdgcn_ballot_w64(condition) >> UPPER_HALF)

#else

WorkItem work_item;

#define KERNEL void
#define GLOBAL
#define CONSTANT
#define LDS static
#define SHAPE(program, x, y, z) const u32 program##_shape[3] = {x, y, z};
#define LOCAL_X work_item.local[0]
#define LOCAL_Y work_item.local[1]
#define LOCAL_Z work_item.local[2]
#define GROUP work_item.group
#define GROUP_WIDTH(known) known
#define BARRIER() work_item.barrier()
#define SAME_IN_ALL_LANES(x) (u32)(x)

// Rounds to nearest even, as the host's library may have no bfloat.
static f32 THROUGH_BFLOAT(f32 x) {
  const u32 bits = REINTERPRET(u32, f32, x);
  return x == x ? REINTERPRET(f32, u32, (bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000) : x;
}

// The values of this work-item's 32 lanes.
static const u32* share(u32 x) {
  static u32 values[kMaxItems];
  BARRIER();
  values[work_item.flat] = x;
  BARRIER();
  return &values[work_item.flat & ~31U];
}

#define SHUFFLE(x, lane) share(x)[(lane) & 31]
#define SHUFFLE_XOR(x, mask) SHUFFLE(x, work_item.flat ^ (mask))
#define ROTATE_ROW(x, lanes) SHUFFLE(x, work_item.flat & 16 | (work_item.flat - (lanes)) & 15)

static u32 BALLOT(_Bool condition) {
  const u32* values = share(condition);
  u32 mask = 0;
  for (u32 lane = 0; lane < 32; ++lane) mask |= values[lane] << lane;
  return mask;
}

#endif
