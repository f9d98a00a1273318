#include "hip/services/services.h"

#include <algorithm>
#include <thread>

namespace gcnkit::hip {
namespace {

bool asksFor(const Kernel& kernel, std::string_view kind) {
  const auto& arguments = kernel.metadata.arguments;
  return std::ranges::find(arguments, kind, &KernelArgument::kind) != arguments.end();
}

// A thread runs one workgroup at a time. One that is set aside is spinning on something else.
unsigned mostWavesAtOnce(const emu::Settings& settings) {
  constexpr unsigned kMostWavesOfGroup = emu::kMaxGroupSize / 32;
  constexpr unsigned kSpareGroups = 4;
  const unsigned threads = settings.threads != 0 ? settings.threads : std::thread::hardware_concurrency();
  return (threads + kSpareGroups) * kMostWavesOfGroup;
}

}  // namespace

std::unique_ptr<LaunchServices> Server::takeServices() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<LaunchServices>();
  auto services = std::move(idle_.back());
  idle_.pop_back();
  return services;
}

emu::LaunchResult Server::launch(const emu::Module& module, const Kernel& kernel, emu::Launch launch,
                                 const emu::Settings& settings) {
  auto services = takeServices();
  if (!services->hostcalls && asksFor(kernel, "hidden_hostcall_buffer")) {
    services->hostcallBuffer =
        services->hostcalls.emplace(device_.memory(), heap_, mostWavesAtOnce(settings)).address();
  }
  if (!services->messages && asksFor(kernel, "hidden_printf_buffer"))
    services->printfBuffer = services->messages.emplace(device_.memory()).address();
  if (services->heap == 0 && asksFor(kernel, "hidden_heap_v1")) services->heap = heap_.stateAddress();

  launch.services = services.get();
  emu::LaunchResult result = device_.launch(module, kernel, launch, settings);

  if (services->heap != 0) heap_.sweep();
  if (const std::string loss = services->messages ? services->messages->flush(module.object()) : "";
      !loss.empty()) {
    result.diagnostics.push_back(
        {.severity = Severity::Warning, .rule = "printf", .message = kernel.name + ": " + loss});
  }
  // A kernel that was stopped may have left a packet taken, or a message half sent.
  if (result.outcome == emu::Outcome::Done) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(services));
  }
  return result;
}

}  // namespace gcnkit::hip
