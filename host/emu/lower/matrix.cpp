#include "emu/lower/families.h"

namespace gcnkit::emu {

bool lowerMatrix(Lowering& lowering) {
  for (const std::string_view prefix : {"v_mfma_", "v_smfmac_", "v_wmma_", "v_swmmac_"}) {
    if (lowering.name().starts_with(prefix)) lowering.refuse("matrix instructions are not modelled");
  }
  return false;
}

}  // namespace gcnkit::emu
