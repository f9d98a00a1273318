#include "prelude.h"

KERNEL kernel_func(const GLOBAL unsigned* numer, GLOBAL unsigned* quot, GLOBAL unsigned* rem,
                   unsigned divisor, unsigned magic, unsigned shift, unsigned count) {
  const unsigned stride = GROUP_COUNT * GROUP_SIZE;
  for (unsigned i = GLOBAL_ID; i < count; i += stride) {
    const unsigned n = numer[i];
    const unsigned q = ((unsigned)((unsigned long)n * magic >> 32) + n) >> shift;
    quot[i] = q;
    rem[i] = n - q * divisor;
  }
}
