#pragma once

#include <memory>

#include "emu/observer.h"

namespace gcnkit::emu::checks {

// Reports bytes of global memory that two workgroups of one launch reach with nothing to order them.
std::unique_ptr<Observer> makeGlobalRaceObserver();

}  // namespace gcnkit::emu::checks
