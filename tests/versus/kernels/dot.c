#include "prelude.h"

// The buffer of macros/print.inc.
enum { kRecords = 16384 };
__attribute__((visibility("protected"))) GLOBAL struct {
  unsigned count, unused[7], records[kRecords][8];
} gcnkit_printed;

KERNEL dot(const GLOBAL float* a, const GLOBAL float* b, GLOBAL float* c) {
  const int i = GLOBAL_ID;
  __asm__ volatile("" : : "v"((int)a[i]), "v"((int)b[i]));  // the probe converts these and drops them
  int argument;
  volatile PRIVATE int* slot = (volatile PRIVATE int*)&argument;
  *slot = 0;
  const int value = *slot;
  const unsigned at =
      __scoped_atomic_fetch_add(&gcnkit_printed.count, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  if (at < kRecords) {
    gcnkit_printed.records[at][0] = 0;
    gcnkit_printed.records[at][1] = value;
  }
  c[i] = value;
}
