#include "emu/hot/hot_step.h"
#include "isa/vector/float_arithmetic.h"

namespace gcnkit::emu {

std::span<const HotFunction> hotFloatFunctions() {
  using namespace isa;
  return kHotFunctions<v_add_f32, v_sub_f32, v_mul_f32, v_fma_f32, v_fmac_f32>;
}

}  // namespace gcnkit::emu
