#pragma once

#include <string>
#include <vector>

#include "harness/launch.h"
#include "object/kernel.h"

namespace gcnkit {

// Checks a launch against the kernel's metadata, and gives each buffer its argument's name. Throws
// TestFailure. Returns the launch in words, as in `saxpy(n = 9, a = 2, x[9], y[9]) in 1 group of 64`.
std::string matchSignature(const Kernel& kernel, const Grid& grid, const std::vector<Argument>& arguments);

}  // namespace gcnkit
