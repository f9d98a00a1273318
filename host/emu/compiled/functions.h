#pragma once

#include "emu/operations.h"
#include "isa/definition.h"

namespace gcnkit::emu {

// The function in isa/ that a lane loop or a scalar step applies, with its name as C++ spells it there. Null
// for any other operation.
const isa::Definition* functionOf(const Operation& operation);

}  // namespace gcnkit::emu
