// The C versions of the ports. Each takes the port's arguments and launch, and indexes as its original does.
#pragma once

#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define GLOBAL __attribute__((address_space(1)))
#define PRIVATE __attribute__((address_space(5)))
#define SHARED __attribute__((address_space(3), loader_uninitialized))

#define LOCAL_ID __builtin_amdgcn_workitem_id_x()
#define GROUP_ID(axis) __builtin_amdgcn_workgroup_id_##axis()
// The hidden arguments of code object v5, read as directly as the macros read them.
#define HIDDEN(type) ((const __attribute__((address_space(4))) type*)__builtin_amdgcn_implicitarg_ptr())
#define GROUP_COUNT HIDDEN(unsigned)[0]
#define GROUP_SIZE HIDDEN(unsigned short)[6]
#define GLOBAL_ID (GROUP_ID(x) * GROUP_SIZE + LOCAL_ID)

static inline void barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
}
