// Kernels that are each limited by something else. The clobbers only claim registers.
#define KERNEL(name, size, lds, ...)                                                           \
  kernel __attribute__((reqd_work_group_size(size, 1, 1))) void name(global int* out) {        \
    volatile local char staged[lds + 1];                                                       \
    if (lds != 0) staged[out[0]] = 1;                                                          \
    __asm__ volatile("" ::: __VA_ARGS__);                                                      \
  }

#define SIZES(name, lds, ...)               \
  KERNEL(name##_64, 64, lds, __VA_ARGS__)   \
  KERNEL(name##_128, 128, lds, __VA_ARGS__) \
  KERNEL(name##_192, 192, lds, __VA_ARGS__)

SIZES(free, 0, "v0")
KERNEL(wide, 704, 0, "v0")
KERNEL(widest, 1024, 0, "v63")
SIZES(lds2k, 2559, "v0")
SIZES(lds10k, 10239, "v0")
SIZES(lds50k, 51199, "v0")
SIZES(mixed, 5119, "v40", "s80")
KERNEL(v23, 256, 0, "v23")
KERNEL(v24, 256, 0, "v24")
KERNEL(v64, 256, 0, "v64")
KERNEL(v83, 256, 0, "v83")
KERNEL(v96, 256, 0, "v96")
KERNEL(v127, 256, 0, "v127")
KERNEL(v128, 256, 0, "v128")
KERNEL(v170, 256, 0, "v170")
KERNEL(v255, 256, 0, "v255")
KERNEL(s72, 256, 0, "s72")
KERNEL(s81, 256, 0, "s81")
KERNEL(s88, 256, 0, "s88")
KERNEL(s95, 256, 0, "s95")
KERNEL(s101, 256, 0, "s101")
#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
KERNEL(a100, 256, 0, "v40", "a100")
KERNEL(a255, 256, 0, "v200", "a255")
#endif
