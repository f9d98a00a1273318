#include "prelude.h"

typedef const GLOBAL float* restrict Table;  // restrict lets clang use scalar loads

static inline float distance(int coords, int count, int k, Table objects, Table clusters, int i,
                             int cluster) {
  float sum = 0;
  for (int c = 0; c < coords; ++c) {
    const float difference = objects[c * count + i] - clusters[c * k + cluster];
    sum = __builtin_fmaf(difference, difference, sum);
  }
  return sum;
}

static inline int nearest(int coords, int count, int k, Table objects, Table clusters, int i) {
  int index = 0;
  float least = distance(coords, count, k, objects, clusters, i, 0);
  for (int cluster = 1; cluster < k; ++cluster) {
    const float next = distance(coords, count, k, objects, clusters, i, cluster);
    if (next < least) least = next, index = cluster;
  }
  return index;
}

// Counts with an LDS atomic as the port does, which is far shorter than the original's tree.
KERNEL find_nearest_cluster(int coords, int count, int k, Table objects, Table clusters,
                            GLOBAL int* restrict membership, GLOBAL int* restrict intermediates) {
  static SHARED int changed;
  const int i = GLOBAL_ID;
  if (LOCAL_ID == 0) changed = 0;
  barrier();
  if (i < count) {
    const int index = nearest(coords, count, k, objects, clusters, i);
    if (membership[i] != index)
      __scoped_atomic_fetch_add(&changed, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    membership[i] = index;
  }
  barrier();
  if (LOCAL_ID == 0 && i < count) intermediates[GROUP_ID(x)] = changed;
}

// Keeps the original's tree: clang turns an atomic add of varying values into a longer loop over the lanes.
KERNEL compute_delta(GLOBAL int* intermediates, unsigned count, unsigned rounded) {
  static SHARED int sums[1024];
  const unsigned i = LOCAL_ID;
  sums[i] = i < count ? intermediates[i] : 0;
  barrier();
  for (unsigned half = rounded / 2; half > 0; half /= 2) {
    if (i < half) sums[i] += sums[i + half];
    barrier();
  }
  if (i == 0) intermediates[0] = sums[0];
}

KERNEL predict(int coords, int count, int k, Table objects, Table clusters, GLOBAL int* restrict membership) {
  const int i = GLOBAL_ID;
  if (i < count) membership[i] = nearest(coords, count, k, objects, clusters, i);
}
