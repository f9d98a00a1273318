#pragma once

#include <filesystem>
#include <string>

#include "target/target.h"

namespace gcnkit {

// A source declares the features that it cannot do without on a line such as `; needs: sdwa, packed_math`.
// Returns those that the target lacks, as in "needs sdwa"; empty if it lacks none. Throws InputError for an
// unknown feature.
std::string unmetNeeds(const std::filesystem::path& source, const Target& target);

}  // namespace gcnkit
