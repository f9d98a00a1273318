#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "object/source_place.h"

namespace gcnkit {

// What the source says and the binary alone does not. It is empty unless gcnkit assembled the source.
struct SourceFacts {
  struct Waiver {
    SourceLine line;
    std::string rule;
  };
  struct Kernel {
    // .amdhsa_next_free_vgpr and .amdhsa_next_free_sgpr, which the descriptor keeps only rounded up.
    unsigned vgprs = 0;
    unsigned sgprs = 0;
    bool wave64 = false;  // it was assembled with --wave64
  };
  using KernelsByEntry = std::map<std::uint64_t, Kernel>;

  std::vector<Waiver> waivers;
  KernelsByEntry kernels;
};

}  // namespace gcnkit
