#include "prelude.h"

// Unlike the port, this spends nothing on giving a NaN the original's bits.
KERNEL regionaddv(GLOBAL float* dstx, GLOBAL float* dsty, GLOBAL float* dstz, const GLOBAL float* lutx,
                  const GLOBAL float* luty, const GLOBAL float* lutz, const GLOBAL signed char* regions,
                  int n) {
  const int i = (GROUP_ID(y) * GROUP_COUNT + GROUP_ID(x)) * GROUP_SIZE + LOCAL_ID;
  if (i >= n) return;
  const int region = regions[i];
  dstx[i] += lutx[region];
  dsty[i] += luty[region];
  dstz[i] += lutz[region];
}
