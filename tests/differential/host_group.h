#pragma once

#include <functional>

#include "data.h"

namespace gcnkit::differential {

// Runs one workgroup on the host, with a fiber for each work-item so that barriers work. `current` is the
// program's own variable, and names the work-item that is running. `shape` has three sizes.
void runGroup(u32 group, const u32* shape, WorkItem& current, const std::function<void()>& kernel);

}  // namespace gcnkit::differential
