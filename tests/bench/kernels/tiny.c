#include "workload.h"

KERNEL tiny(GLOBAL uint32_t* out) { out[LOCAL_ID] = LOCAL_ID; }
