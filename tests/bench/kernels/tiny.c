#include "workload.h"

// Reaching a variable takes literals, which the decoder must not keep.
__attribute__((visibility("protected"))) GLOBAL uint32_t offset;

KERNEL tiny(GLOBAL uint32_t* out) { out[LOCAL_ID] = LOCAL_ID + offset; }
