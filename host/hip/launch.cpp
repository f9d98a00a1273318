#include "hip/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "hip/observers.h"

using namespace gcnkit;
using namespace gcnkit::hip;

namespace {

[[noreturn]] void refuseLaunch(hipError_t code, const Kernel& kernel, std::string_view reason) {
  refuse(code, "launch", fmt::format("cannot launch {}: {}", kernel.name, reason));
}

// The refusals and their codes are those of HIP's ihipLaunchKernel_validate.
void validate(const Request& request, const Function& function, const Stream& stream) {
  const Kernel& kernel = *function.kernel;
  const Gpu& gpu = *function.module->gpu;
  const auto [x, y, z] = request.groupSize;
  if (request.kernelParams && request.extra) {
    refuseLaunch(hipErrorInvalidValue, kernel, "kernelParams and extra are both given");
  }
  if (std::ranges::min(request.workItems) == 0)
    refuseLaunch(hipErrorInvalidValue, kernel, "the grid is empty");
  if (std::min({x, y, z}) == 0) refuseLaunch(hipErrorInvalidConfiguration, kernel, "the block is empty");
  if (const unsigned most = gpu.device.id().target->ldsBytes; request.dynamicLdsBytes > most) {
    refuseLaunch(
        hipErrorInvalidValue, kernel,
        fmt::format("{} bytes of dynamic LDS are more than the device's {}", request.dynamicLdsBytes, most));
  }
  const bool overDevice = std::max({x, y, z}) > emu::kMaxGroupSize || x * y * z > emu::kMaxGroupSize;
  if (overDevice || x * y * z > function.maxGroupSize()) {
    const hipError_t code = hipMajor() < 7 ? hipErrorInvalidValue : hipErrorInvalidConfiguration;
    refuseLaunch(overDevice ? code : hipErrorLaunchFailure, kernel,
                 fmt::format("a block of {} x {} x {} is over its limit of {} work-items", x, y, z,
                             function.maxGroupSize()));
  }
  if (stream.gpu != &gpu) {
    refuseLaunch(hipErrorInvalidDevice, kernel,
                 fmt::format("it was loaded on device {}, and the stream is on device {}", gpu.ordinal,
                             stream.gpu->ordinal));
  }
}

emu::Launch shapeOf(const Request& request, const Kernel& kernel) {
  emu::Launch launch{.workItems = request.workItems};
  launch.dynamicLdsBytes = request.dynamicLdsBytes;
  for (unsigned axis = 0; axis < 3; ++axis) {
    launch.groupSize[axis] = std::min(request.groupSize[axis], request.workItems[axis]);
    if (kernel.metadata.uniformGroups && launch.workItems[axis] % launch.groupSize[axis] != 0) {
      refuseLaunch(hipErrorInvalidValue, kernel, "it needs a grid that is a whole number of blocks");
    }
  }
  return launch;
}

// What stops no launch is said once for each place: its message may hold addresses that change with each
// launch.
void reportFor(const Function& function, const Diagnostic& diagnostic, bool stopped = false) {
  const bool error = diagnostic.severity == Severity::Error;
  if (error) markCheckerError();
  if (!error || !stopped) {
    const auto& place = diagnostic.place;
    const std::string where =
        place ? fmt::format("{}+{}", place->symbol, place->offset) : function.kernel->name;
    const std::lock_guard lock(function.module->mutex);
    if (!function.module->reportsGiven.insert(diagnostic.rule + ' ' + where).second) return;
  }
  report(diagnostic);
}

// Where the arguments that the host passes end.
std::size_t explicitBytes(const Kernel& kernel) {
  std::size_t end = 0;
  for (const KernelArgument& argument : kernel.metadata.arguments) {
    if (!argument.hidden()) end = std::max<std::size_t>(end, argument.offset + argument.size);
  }
  return end;
}

std::span<const std::byte> argumentsFromExtra(void** extra, const Function& function) {
  const Kernel& kernel = *function.kernel;
  if (extra[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER || extra[2] != HIP_LAUNCH_PARAM_BUFFER_SIZE ||
      extra[4] != HIP_LAUNCH_PARAM_END) {
    refuseLaunch(
        hipErrorInvalidValue, kernel,
        "extra must be {HIP_LAUNCH_PARAM_BUFFER_POINTER, buffer, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, "
        "HIP_LAUNCH_PARAM_END}");
  }
  const std::size_t needed = explicitBytes(kernel);
  // ROCm never reads the size, so programs get away with pointing at an int. Its low half is enough.
  std::uint32_t given = needed;
  if (extra[3]) std::memcpy(&given, extra[3], sizeof given);
  if (!extra[1]) given = 0;
  // Real hosts leave out padding and unused arguments, and a card runs on whatever follows their buffer.
  if (given < needed) {
    const std::string shortfall =
        fmt::format("takes {} bytes of arguments, and the host passes {}", needed, given);
    if (given == 0) {
      markCheckerError();
      refuseLaunch(hipErrorInvalidValue, kernel, "it " + shortfall);
    }
    reportFor(function, {.severity = Severity::Warning,
                         .rule = "arguments",
                         .message = fmt::format("{} {}; the rest hold junk", kernel.name, shortfall)});
  }
  // A host's struct may end in padding.
  if (constexpr std::size_t kLargestPadding = 15;
      given > std::max<std::size_t>(needed, kernel.metadata.kernargBytes) + kLargestPadding) {
    reportFor(function, {.severity = Severity::Warning,
                         .rule = "arguments",
                         .message = fmt::format("{} takes {} bytes of arguments, and the host passes {}",
                                                kernel.name, needed, given)});
  }
  // ROCm copies the arguments that the metadata lists, and nothing past them.
  if (given > 0 && kernel.metadata.arguments.empty() && kernel.metadata.kernargBytes > 0) {
    reportFor(function, {.severity = Severity::Warning,
                         .rule = "unlisted-arguments",
                         .message = fmt::format(
                             "{} gets none of the {} bytes passed, as its metadata lists no arguments",
                             kernel.name, given),
                         .fix = "list each argument under .args"});
  }
  return {static_cast<const std::byte*>(extra[1]), std::min<std::size_t>(given, needed)};
}

std::vector<std::byte> packParameters(void** parameters, const Kernel& kernel) {
  std::vector<std::byte> packed(explicitBytes(kernel));
  unsigned index = 0;
  for (const KernelArgument& argument : kernel.metadata.arguments) {
    if (argument.hidden()) continue;
    if (!parameters || !parameters[index]) {
      refuseLaunch(hipErrorInvalidValue, kernel, fmt::format("argument {} is given no value", index));
    }
    std::memcpy(packed.data() + argument.offset, parameters[index++], argument.size);
  }
  return packed;
}

hipError_t codeOf(emu::Outcome outcome) {
  switch (outcome) {
    case emu::Outcome::Done: return hipSuccess;
    case emu::Outcome::BadLaunch: return hipErrorInvalidValue;
    case emu::Outcome::BadAddress: return hipErrorIllegalAddress;
    case emu::Outcome::Endless: return hipErrorLaunchTimeOut;
    default: return hipErrorLaunchFailure;
  }
}

void conclude(const emu::LaunchResult& result, const Function& function) {
  for (const Diagnostic& error : function.module->prints.show(*function.module->code))
    reportFor(function, error);
  for (const Diagnostic& diagnostic : result.diagnostics)
    reportFor(function, diagnostic, result.outcome != emu::Outcome::Done);
  const hipError_t code = codeOf(result.outcome);
  require(result.outcome != emu::Outcome::BadLaunch, code);
  // On a card the launch has long returned when a kernel faults. The first fault waits to be collected.
  hipError_t none = hipSuccess;
  if (code != hipSuccess) function.module->gpu->fault.compare_exchange_strong(none, code);
}

emu::LaunchResult checkAndRun(const Function& function, const emu::Launch& launch) {
  Module& module = *function.module;
  const CheckResult checked =
      module.gate.check(module.code->object(), *function.kernel, launch.dynamicLdsBytes);
  // The kernel cannot hurt the host, so it runs all the same, and its results stand beside the errors.
  for (const Diagnostic& diagnostic : checked.diagnostics) reportFor(function, diagnostic);
  emu::Settings settings = runtime().settings;
  settings.stackBytes = module.gpu->stackBytes;
  const LaunchObservers observers(*function.kernel, settings);
  return module.gpu->server.launch(*module.code, *function.kernel, launch, settings);
}

}  // namespace

Extent gcnkit::hip::workItemsOf(const Extent& groups, const Extent& groupSize) {
  Extent workItems{};
  for (unsigned axis = 0; axis < 3; ++axis) {
    require(!__builtin_mul_overflow(groups[axis], groupSize[axis], &workItems[axis]),
            hipErrorInvalidConfiguration);
  }
  return workItems;
}

Stream gcnkit::hip::streamOfLaunch(hipStream_t handle) {
  return streamOf(handle, hipMajor() < 7 ? hipErrorInvalidValue : hipErrorContextIsDestroyed);
}

void gcnkit::hip::launch(const Request& request) {
  const Stream stream = streamOfLaunch(request.stream);
  const auto function = runtime().functions.get(request.function);
  const Kernel& kernel = *function->kernel;
  validate(request, *function, stream);

  emu::Launch launch = shapeOf(request, kernel);
  std::vector<std::byte> packed;
  if (!request.extra) packed = packParameters(request.kernelParams, kernel);
  launch.arguments = request.extra ? argumentsFromExtra(request.extra, *function) : packed;

  const auto stop = request.stop ? runtime().events.get(request.stop) : nullptr;
  if (request.start) runtime().events.get(request.start)->record(stream);
  conclude(checkAndRun(*function, launch), *function);
  if (stop) stop->record(stream);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                 unsigned blockX, unsigned blockY, unsigned blockZ, unsigned dynamicLdsBytes,
                                 hipStream_t stream, void** kernelParams, void** extra) {
  return api([&] {
    const Extent groups{gridX, gridY, gridZ};
    const Extent groupSize{blockX, blockY, blockZ};
    require(std::ranges::equal(groups, kMaxGridSize, std::less_equal()));
    launch(
        {function, workItemsOf(groups, groupSize), groupSize, dynamicLdsBytes, stream, kernelParams, extra});
  });
}

// From hip_ext.h, which drags in all of HIP's device headers. Their grid is counted in work-items.
GCNKIT_EXPORT hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t itemsX, uint32_t itemsY,
                                                  uint32_t itemsZ, uint32_t blockX, uint32_t blockY,
                                                  uint32_t blockZ, size_t dynamicLdsBytes, hipStream_t stream,
                                                  void** kernelParams, void** extra, hipEvent_t start,
                                                  hipEvent_t stop, uint32_t /*flags*/) {
  return api([&] {
    launch({function,
            {itemsX, itemsY, itemsZ},
            {blockX, blockY, blockZ},
            dynamicLdsBytes,
            stream,
            kernelParams,
            extra,
            start,
            stop});
  });
}

GCNKIT_EXPORT hipError_t hipHccModuleLaunchKernel(hipFunction_t function, uint32_t itemsX, uint32_t itemsY,
                                                  uint32_t itemsZ, uint32_t blockX, uint32_t blockY,
                                                  uint32_t blockZ, size_t dynamicLdsBytes, hipStream_t stream,
                                                  void** kernelParams, void** extra, hipEvent_t start,
                                                  hipEvent_t stop) {
  return hipExtModuleLaunchKernel(function, itemsX, itemsY, itemsZ, blockX, blockY, blockZ, dynamicLdsBytes,
                                  stream, kernelParams, extra, start, stop, 0);
}
