#include "harness/launch.h"

#include <fmt/core.h>

#include "harness/hip_call.h"
#include "harness/modules.h"

namespace gcnkit {
namespace {

class Event {
 public:
  Event() { hipCall(hipEventCreate(&event_), "hipEventCreate"); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { static_cast<void>(hipEventDestroy(event_)); }

  void record() { hipCall(hipEventRecord(event_, nullptr), "hipEventRecord"); }
  double secondsSince(const Event& start) const {
    float milliseconds = 0;
    hipCall(hipEventElapsedTime(&milliseconds, start.event_, event_), "hipEventElapsedTime");
    return milliseconds / 1e3;
  }

 private:
  hipEvent_t event_ = nullptr;
};

}  // namespace

void checkBeforeCard(const Module& module, const Kernel& kernel, const Grid& grid) {
  const CheckResult result = module.gate.check(*module.codeObject, kernel, grid.ldsBytes);
  std::string reports;
  for (const Diagnostic& diagnostic : result.diagnostics) reports += render(diagnostic);
  if (result.hasErrors()) throw TestFailure("the checker keeps the kernel off the card:\n" + reports);
  fmt::print(stderr, "{}", reports);
}

double runToEnd(hipFunction_t function, const Grid& grid, std::vector<Argument>& arguments) {
  std::vector<void*> parameters;
  parameters.reserve(arguments.size());
  for (Argument& argument : arguments) parameters.push_back(argument.bytes.data());
  Event start;
  Event end;
  start.record();
  hipCall(hipModuleLaunchKernel(function, grid.groups.x, grid.groups.y, grid.groups.z, grid.groupSize.x,
                                grid.groupSize.y, grid.groupSize.z, grid.ldsBytes, nullptr, parameters.data(),
                                nullptr),
          "the launch");
  end.record();
  hipCall(hipDeviceSynchronize(), "the kernel");
  return end.secondsSince(start);
}

}  // namespace gcnkit
