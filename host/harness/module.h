#pragma once

#include <hip/hip_runtime_api.h>

#include <memory>

#include "check/launch_gate.h"
#include "harness/launch.h"
#include "object/code_object.h"

namespace gcnkit {

// A code object on HIP's current device, where it stays loaded. Its functions throw TestFailure.
class Module {
 public:
  Module(std::shared_ptr<const CodeObject> object, bool onCard);

  const std::shared_ptr<const CodeObject>& object() const { return object_; }
  hipModule_t handle() const { return handle_; }

  // The emulator's runtime checks a kernel itself. ROCm's would run a faulty one, which can hang the card.
  void checkForCard(const Kernel& kernel, const Grid& grid) const;
  // Checks the kernel, runs it to its end, shows what it printed, and looks at the arguments' guard zones.
  // Returns the seconds between events on either side of it.
  double run(const Kernel& kernel, const Grid& grid, std::vector<Argument>& arguments) const;

 private:
  std::shared_ptr<const CodeObject> object_;
  bool onCard_;
  hipModule_t handle_ = nullptr;
  mutable LaunchGate gate_;
};

}  // namespace gcnkit
