#pragma once

#include <vector>

#include "instructions/case.h"

namespace gcnkit::cases {

// A table is its columns, each with one cell for each row.
using Table = std::vector<Assignment>;

// Fills in a case's launches, its record and the sizes of its memories. Throws InputError.
void planLaunches(Case& testCase, const Launch& common, const std::vector<Table>& tables);

}  // namespace gcnkit::cases
