#include "emu/hot/hot_step.h"
#include "isa/modifiers.h"
#include "isa/vector/integer_arithmetic.h"
#include "isa/vector/logic.h"

namespace gcnkit::emu {

std::span<const HotFunction> hotIntegerFunctions() {
  using namespace isa;
  return kHotFunctions<copy, v_mov_b32, v_cndmask_b32, v_and_b32, v_or_b32, v_xor_b32, v_lshlrev_b32,
                       v_lshrrev_b32, v_ashrrev_i32, v_lshlrev_b64, v_bfe_u32, v_add_u32, v_sub_u32,
                       v_add_co_u32, v_addc_co_u32, v_add3_u32, v_lshl_add_u32, v_lshl_add_u64, v_mul_lo_u32,
                       v_mul_hi_u32, v_mad_u64_u32, equal<u32>, notEqual<u32>, less<u32>, lessOrEqual<u32>,
                       greater<u32>, less<i32>, greater<i32>>;
}

}  // namespace gcnkit::emu
