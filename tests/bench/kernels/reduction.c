#include "workload.h"

enum { kSpan = 32 };

#ifdef __AMDGCN__

#define DPP(x, control, rows) (uint32_t)__builtin_amdgcn_update_dpp(0, (int)(x), control, rows, 0xf, 0)
#define ROW_SHIFT_RIGHT(lanes) (0x110 + (lanes))
#define ROW_BROADCAST_15 0x142

// The sum of each kSpan elements, which their last lane ends up with.
WORKLOAD(dpp_reduction, uint32_t, uint32_t) {
  FOR_EACH(i, n) {
    uint32_t sum = a[i];
    sum += DPP(sum, ROW_SHIFT_RIGHT(1), 0xf);
    sum += DPP(sum, ROW_SHIFT_RIGHT(2), 0xf);
    sum += DPP(sum, ROW_SHIFT_RIGHT(4), 0xf);
    sum += DPP(sum, ROW_SHIFT_RIGHT(8), 0xf);
#if __has_builtin(__builtin_amdgcn_permlanex16)
    sum += __builtin_amdgcn_permlanex16(sum, sum, ~0U, ~0U, 0, 0);
#else
    sum += DPP(sum, ROW_BROADCAST_15, 0xa);
#endif
    if (i % kSpan == kSpan - 1) out[i / kSpan] = sum;
  }
}

#else

WORKLOAD(dpp_reduction, uint32_t, uint32_t) {
  typedef uint32_t Span __attribute__((ext_vector_type(kSpan), aligned(4)));
  FOR_EACH(i, n / kSpan) out[i] = __builtin_reduce_add(((const Span*)a)[i]);
}

#endif
