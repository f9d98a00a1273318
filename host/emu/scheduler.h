#pragma once

#include "emu/dispatch.h"

namespace gcnkit::emu {

// Runs all the workgroups of a launch, on several host threads if it is long enough to gain from them.
LaunchResult runWorkgroups(Dispatch& dispatch, u64 firstGroup = 0);

}  // namespace gcnkit::emu
