#pragma once

#include "emu/step.h"
#include "isa/definition.h"

namespace gcnkit::emu {

// The function in isa/ that a lane loop or a scalar step applies, with its name as C++ spells it there. Null
// for any other handler.
const isa::Definition* functionOf(Handler handler);

}  // namespace gcnkit::emu
