#pragma once

#include <string>
#include <vector>

#include "harness/run.h"

namespace gcnkit {

// One row for each tally that had a test run. Time and bandwidth are shown for cards only.
std::string renderTable(const std::vector<Tally>& tallies);

}  // namespace gcnkit
