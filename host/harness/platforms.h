#pragma once

#include <vector>

#include "harness/run.h"

namespace gcnkit {

// Each HIP device in each of its wave sizes, or only in `waveSize` if it has two and that is not 0. Throws
// InputError if there is none.
std::vector<Platform> findPlatforms(unsigned waveSize);

}  // namespace gcnkit
