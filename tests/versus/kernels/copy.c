#include "prelude.h"

// The port's default element and tiles. Axis 0 is the fastest in x, and the slowest in y.
typedef const GLOBAL unsigned* restrict Source;
typedef GLOBAL unsigned* restrict Destination;

KERNEL copy1d(Source x, Destination y, int s0) {
  for (unsigned t = LOCAL_ID; t < 1024; t += GROUP_SIZE) {
    const int i = GROUP_ID(x) * 1024 + t;
    if (i < s0) y[i] = x[i];
  }
}

KERNEL copy2d(Source x, Destination y, int s0, int s1) {
  for (unsigned t = LOCAL_ID; t < 32 * 32; t += GROUP_SIZE) {
    const int i = GROUP_ID(x) * 32 + t % 32;
    const int j = GROUP_ID(y) * 32 + t / 32;
    if (i < s0 && j < s1) y[i * s1 + j] = x[j * s0 + i];
  }
}

KERNEL copy3d(Source x, Destination y, int s0, int s1, int s2) {
  for (unsigned t = LOCAL_ID; t < 16 * 16 * 4; t += GROUP_SIZE) {
    const int i = GROUP_ID(x) * 16 + t % 16;
    const int j = GROUP_ID(y) * 16 + t / 16 % 16;
    const int k = GROUP_ID(z) * 4 + t / 256;
    if (i < s0 && j < s1 && k < s2) y[(i * s1 + j) * s2 + k] = x[(k * s1 + j) * s0 + i];
  }
}
