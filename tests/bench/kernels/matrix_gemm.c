// out = a * transpose(b) on the matrix unit, for row-major n x n matrices of halves. A workgroup has a tile
// of 128 x 128, of which each wave has a part. The host's side of this comparison is OpenBLAS.
#include "workload.h"

#if __has_builtin(__builtin_amdgcn_mfma_f32_32x32x8f16)
#define NAME mfma_gemm
#define MULTIPLY_ADD(a, b, c) __builtin_amdgcn_mfma_f32_32x32x8f16(a, b, c, 0, 0, 0)
enum { kWave = 64, kSide = 32, kStep = 8, kOperands = 4, kResults = 16 };
#define FIRST_K(lane) ((lane) / kSide * kOperands)
#define RESULT_ROW(lane, result) ((result) / 4 * 8 + (lane) / kSide * 4 + (result) % 4)
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
#define NAME wmma_gemm
#define MULTIPLY_ADD __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
enum { kWave = 32, kSide = 16, kStep = 16, kOperands = 16, kResults = 8 };
#define FIRST_K(lane) 0
#define RESULT_ROW(lane, result) ((result) * 2 + (lane) / kSide)
#endif

#ifdef NAME

enum { kTile = 128, kPartRows = 64, kPartColumns = kTile / (GROUP_SIZE / kWave / 2) };
enum { kDown = kPartRows / kSide, kAcross = kPartColumns / kSide };
typedef _Float16 Operand __attribute__((ext_vector_type(kOperands)));
typedef float Result __attribute__((ext_vector_type(kResults)));

WORKLOAD(NAME, float, _Float16) {
  const uint32_t wave = LOCAL_ID / kWave, lane = LOCAL_ID % kWave;
  const uint32_t top = GROUP_ID / (n / kTile) * kTile + wave % 2 * kPartRows;
  const uint32_t left = GROUP_ID % (n / kTile) * kTile + wave / 2 * kPartColumns + lane % kSide;
  Result sums[kDown][kAcross] = {0};
  for (uint32_t k = 0; k < n; k += kStep) {
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      const Operand row =
          *(const GLOBAL Operand*)&a[(top + i * kSide + lane % kSide) * n + FIRST_K(lane) + k];
#pragma unroll
      for (int j = 0; j < kAcross; ++j) {
        const Operand column = *(const GLOBAL Operand*)&b[(left + j * kSide) * n + FIRST_K(lane) + k];
        sums[i][j] = MULTIPLY_ADD(row, column, sums[i][j]);
      }
    }
  }
#pragma unroll
  for (int index = 0; index < kDown * kAcross * kResults; ++index) {
    const int i = index / kResults / kAcross, j = index / kResults % kAcross, result = index % kResults;
    out[(top + i * kSide + RESULT_ROW(lane, result)) * n + left + j * kSide] = sums[i][j][result];
  }
}

#endif
