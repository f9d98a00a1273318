// Repeats the instruction on one line of the file SWEEP_LIST. It may use these registers:
//   v[0:15], s[20:23]     operands
//   v[32:63], s[40:47]    results, and a0 where there is one
//   v22, v16, v23, v17    the lane times 1, 4, 8 and 16
//   v20                   scattered multiples of 16
//   s[24:25], s[28:31]    a buffer and its resource
//   v[18:19], v21         a global and a private address
#include "workload.h"

typedef uint32_t Words4 __attribute__((ext_vector_type(4)));
typedef uint32_t Words8 __attribute__((ext_vector_type(8)));
typedef uint32_t Words16 __attribute__((ext_vector_type(16)));
typedef uint32_t Words32 __attribute__((ext_vector_type(32)));

// Close to 1 as a half, a bfloat, a float and a double.
#define OPERAND 0x3f803c00U

#if defined(__gfx942__) || defined(__gfx950__)
#define AGPRS , "a0"
#else
#define AGPRS
#endif

// clang-format off
#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)
#define TIMED(family, instruction)                                 \
  "s_cmp_eq_u32 %[line], " TEXT(__LINE__) "\n s_cbranch_scc0 2f\n" \
  "1: .rept " TEXT(SWEEP_REPEATS) "\n" instruction "\n .endr\n"    \
  "s_waitcnt 0\n s_sub_u32 %[passes], %[passes], 1\n"              \
  "s_cmp_eq_u32 %[passes], 0\n s_cbranch_scc0 1b\n s_endpgm\n 2:"

LDS Words4 lds[64];

KERNEL sweep(GLOBAL uint32_t* memory, uint32_t bytes, uint32_t resourceWord3, uint32_t line, uint32_t passes) {
  const uint32_t lane = LOCAL_ID;
  const uint64_t base = (uint64_t)memory;
  const Words4 resource = {(uint32_t)base, (uint32_t)(base >> 32), bytes, resourceWord3};
  const Words16 operands = (Words16){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + lane + OPERAND;
  Words32 results = OPERAND;
  Words8 scalarResults = 1;
  uint32_t scratch = 0;
  lds[lane] = OPERAND;
  BARRIER();
  __asm__ volatile(
      "v_cmp_gt_u32_e32 100, v16\n s_mov_b32 m0, 0\n s_nop 7\n"
#include SWEEP_LIST
      "s_trap 2"
      : "+{v[32:63]}"(results), "+{s[40:47]}"(scalarResults), [passes] "+&s"(passes)
      : "{v[0:15]}"(operands), "{s[20:23]}"((Words4)OPERAND),
        "{v22}"(lane), "{v16}"(lane * 4), "{v23}"(lane * 8), "{v17}"(lane * 16), "{v20}"(lane * 37 % 64 * 16),
        "{s[24:25]}"(memory), "{s[28:31]}"(resource),
        "{v[18:19]}"(memory + lane), "{v21}"((__attribute__((address_space(5))) uint32_t*)&scratch),
        "s"(lds), [line] "s"(line)
      : "vcc", "scc", "memory" AGPRS);
}
// clang-format on
