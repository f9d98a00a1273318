#pragma once

#include <string>
#include <vector>

#include "instructions/case.h"
#include "snippet/state.h"

namespace gcnkit::cases {

// One message for each wrong value that came back from a launch, up to a few.
std::vector<std::string> judge(const Case& testCase, const State& state, const Images& actual);

}  // namespace gcnkit::cases
