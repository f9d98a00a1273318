// Kernels that do little but what the run-time checks must follow. The host's versions only give the results.
#include "workload.h"

enum { kGroup = 256, kSide = 32, kMostSteps = 20, kLookups = 100 };

// Steps of the 3x + 1 map, which neighbouring lanes take in different ways and numbers.
WORKLOAD(divergent_loop, uint32_t, uint32_t) {
  FOR_EACH(i, n) {
    uint32_t x = a[i] % 64;
    uint32_t steps = 0;
    for (; x > 1 && steps < kMostSteps; ++steps) {
      if (x % 2 != 0) {
        x = 3 * x + (b[x % kGroup] & 2) + 1;
      } else {
        x /= 2;
      }
    }
    out[i] = steps;
  }
}

#ifdef __AMDGCN__

LDS uint32_t row[kGroup];
LDS uint32_t tile[kSide][kSide + 1];

WORKLOAD(lds_reduction, uint32_t, uint32_t) {
  row[LOCAL_ID] = a[GROUP_ID * kGroup + LOCAL_ID];
  BARRIER();
  for (uint32_t half = kGroup / 2; half != 0; half /= 2) {
    if (LOCAL_ID < half) row[LOCAL_ID] += row[LOCAL_ID + half];
    BARRIER();
  }
  if (LOCAL_ID == 0) out[GROUP_ID] = row[0];
}

// Of each tile by itself.
WORKLOAD(lds_transpose, uint32_t, uint32_t) {
  const uint32_t first = GROUP_ID * kSide * kSide, x = LOCAL_ID % kSide, top = LOCAL_ID / kSide;
  for (uint32_t down = 0; down < kSide; down += kGroup / kSide)
    tile[top + down][x] = a[first + (top + down) * kSide + x];
  BARRIER();
  for (uint32_t down = 0; down < kSide; down += kGroup / kSide)
    out[first + (top + down) * kSide + x] = tile[x][top + down];
}

// clang makes the step a v_mad_u64_u32 whose high addend is unset.
WORKLOAD(lds_lookups, uint32_t, uint32_t) {
  row[LOCAL_ID] = b[LOCAL_ID];
  BARRIER();
  uint32_t x = a[GROUP_ID * kGroup + LOCAL_ID];
  for (int step = 0; step < kLookups; ++step) x = x * 5 + (row[(x >> 7) % kGroup] >> 3);
  out[GROUP_ID * kGroup + LOCAL_ID] = x;
}

// A bitonic sort of each group's keys. Which lanes store depends on the data, so no two groups are alike.
WORKLOAD(lds_sort, uint32_t, uint32_t) {
  row[LOCAL_ID] = a[GROUP_ID * kGroup + LOCAL_ID];
  BARRIER();
  for (uint32_t run = 2; run <= kGroup; run *= 2) {
    for (uint32_t distance = run / 2; distance != 0; distance /= 2) {
      const uint32_t other = LOCAL_ID ^ distance;
      if (other > LOCAL_ID) {
        const uint32_t low = row[LOCAL_ID], high = row[other];
        if (((LOCAL_ID & run) == 0) == (low > high)) row[LOCAL_ID] = high, row[other] = low;
      }
      BARRIER();
    }
  }
  out[GROUP_ID * kGroup + LOCAL_ID] = row[LOCAL_ID];
}

#else

WORKLOAD(lds_reduction, uint32_t, uint32_t) { FOR_EACH(i, n) out[i / kGroup] += a[i]; }

WORKLOAD(lds_transpose, uint32_t, uint32_t) {
  FOR_EACH(i, n) out[i] = a[i - i % (kSide * kSide) + i % kSide * kSide + i / kSide % kSide];
}

WORKLOAD(lds_lookups, uint32_t, uint32_t) {
  FOR_EACH(i, n) {
    uint32_t x = a[i];
    for (int step = 0; step < kLookups; ++step) x = x * 5 + (b[(x >> 7) % kGroup] >> 3);
    out[i] = x;
  }
}

WORKLOAD(lds_sort, uint32_t, uint32_t) {
  FOR_EACH(i, n) {
    uint64_t place = i;
    for (; place % kGroup != 0 && out[place - 1] > a[i]; --place) out[place] = out[place - 1];
    out[place] = a[i];
  }
}

#endif
