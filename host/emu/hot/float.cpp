#include "emu/hot/hot_step.h"
#include "isa/modifiers.h"
#include "isa/vector/float_arithmetic.h"
#include "isa/vector/float_compare.h"
#include "isa/vector/float_convert.h"

namespace gcnkit::emu {

std::span<const HotFunction> hotFloatFunctions() {
  using namespace isa;
  return kHotFunctions<v_add_f32, v_sub_f32, v_mul_f32, v_fma_f32, v_fmac_f32, v_mad_f32, v_mac_f32,
                       v_pk_add_f32, v_pk_mul_f32, v_pk_fma_f32, v_add_f64, v_mul_f64, v_fma_f64, v_fmac_f64,
                       v_add_f16, v_mul_f16, v_cmp_lt_f32, v_cmp_gt_f32, v_cvt_f32_f16, v_cvt_f16_f32,
                       changeSigns<u32>, changeSigns<u64>, selectHalves, widenHalf, flushDenormals<f32, u32>,
                       flushDenormals<f16, u32>>;
}

}  // namespace gcnkit::emu
