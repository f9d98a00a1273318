#pragma once

#include "emu/checks/proof/paths.h"

namespace gcnkit::emu::checks {

// Whether a wave reaches the same bytes of LDS between the same barriers, whichever group of the launch it is
// in and whatever it loads. `withWaits` asks that it also has the same operations in flight then.
bool repeatsLdsAccesses(const Code& code, UnitSet unset, bool allLanesActive, bool withWaits);

}  // namespace gcnkit::emu::checks
