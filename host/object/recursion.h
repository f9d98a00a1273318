#pragma once

#include <set>

#include "object/program.h"

namespace gcnkit {

// Macro calls of which every cycle of calls has one, as far as the names are written out.
std::set<const Statement*> recursiveCalls(const Program& program);

}  // namespace gcnkit
