// out = a * b for row-major n x n matrices. Both builds stage the same slices of a and b for each tile of
// out, and keep a block of sums in registers: 4 x 4 in a work-item, 4 x 16 in the CPU's vectors.
#include "workload.h"

enum { kTile = 64, kDepth = 16, kBlockRows = 4 };

#ifdef __AMDGCN__
enum { kBlockColumns = 4 };
#define SLICE LDS
#else
enum { kBlockColumns = 16 };
#define SLICE static _Alignas(64)
#endif

enum { kBlocksAcross = kTile / kBlockColumns, kBlocks = kBlocksAcross * kTile / kBlockRows };
typedef float Row __attribute__((ext_vector_type(kBlockColumns)));

SLICE float sliceA[kTile][kDepth];
SLICE Row sliceB[kDepth][kBlocksAcross];

static inline void stage(const GLOBAL float* a, const GLOBAL float* b, uint32_t n, uint32_t block) {
  const uint32_t first = block * kBlockColumns;
  __builtin_memcpy((float*)&sliceA[first / kDepth][first % kDepth],
                   (const float*)&a[first / kDepth * n + first % kDepth], sizeof(Row));
  sliceB[block / kBlocksAcross][block % kBlocksAcross] =
      *(const GLOBAL Row*)&b[first / kTile * n + first % kTile];
}

static inline void accumulate(Row* sums, uint32_t block) {
#pragma unroll
  for (int k = 0; k < kDepth; ++k) {
    for (int row = 0; row < kBlockRows; ++row) {
      const Row left = sliceA[block / kBlocksAcross * kBlockRows + row][k];
      sums[row] = __builtin_elementwise_fma(left, sliceB[k][block % kBlocksAcross], sums[row]);
    }
  }
}

static inline void store(GLOBAL float* out, const Row* sums, uint32_t n, uint32_t block) {
  for (int row = 0; row < kBlockRows; ++row) {
    ((GLOBAL Row*)&out[(block / kBlocksAcross * kBlockRows + row) * n])[block % kBlocksAcross] = sums[row];
  }
}

#ifdef __AMDGCN__

WORKLOAD(tiled_sgemm, float, float) {
  const uint32_t top = GROUP_ID / (n / kTile) * kTile, left = GROUP_ID % (n / kTile) * kTile;
  Row sums[kBlockRows] = {0};
  for (uint32_t k = 0; k < n; k += kDepth) {
    stage(&a[top * n + k], &b[k * n + left], n, LOCAL_ID);
    BARRIER();
    accumulate(sums, LOCAL_ID);
    BARRIER();
  }
  store(&out[top * n + left], sums, n, LOCAL_ID);
}

#else

WORKLOAD(tiled_sgemm, float, float) {
  for (uint32_t top = 0; top < n; top += kTile) {
    for (uint32_t left = 0; left < n; left += kTile) {
      Row sums[kBlocks][kBlockRows] = {0};
      for (uint32_t k = 0; k < n; k += kDepth) {
        FOR_EACH(block, kBlocks) stage(&a[top * n + k], &b[k * n + left], n, block);
        FOR_EACH(block, kBlocks) accumulate(sums[block], block);
      }
      FOR_EACH(block, kBlocks) store(&out[top * n + left], sums[block], n, block);
    }
  }
}

#endif
