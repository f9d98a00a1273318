#pragma once

#include <string>

namespace gcnkit::emu::cuda {

// Its version. Throws Missing if there is no NVRTC.
std::string compilerName();

// What Card::load takes, for a compute capability such as 90, from the cache if it is there. That is a cubin,
// unless the source uses compiled::Rounded: then it is PTX, after setRounding(). Throws Failure.
std::string compile(const std::string& source, int capability, bool roundsOtherwise);

// Gives each function that has the mark of compiled::Rounded the rounding that the mark names.
std::string setRounding(std::string_view ptx);

}  // namespace gcnkit::emu::cuda
