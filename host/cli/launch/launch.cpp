#include "cli/launch/launch.h"

#include "harness/failure.h"
#include "harness/module.h"
#include "harness/print.h"
#include "harness/replay.h"
#include "harness/signature.h"

namespace gcnkit::cli {
namespace {

using Allocations = std::vector<std::shared_ptr<Allocation>>;

Allocations upload(const std::vector<ArgumentValue>& values, bool guardZones) {
  Allocations allocations(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index].owner != index) continue;
    const NpyArray& array = values[index].array;
    allocations[index] = std::make_shared<Allocation>(array.type, array.count(), nullptr, guardZones);
    allocations[index]->write(0, array.count(), array.bytes.data());
  }
  return allocations;
}

Argument argumentOf(const ArgumentValue& value, const Allocations& allocations) {
  if (value.owner) return Argument(BufferPointer{allocations[*value.owner], value.firstElement});
  if (value.pointer) return Argument(nullptr);
  const NpyArray& array = value.array;
  return {array.count() == 1 ? array.type : ValueType{ValueType::Kind::Struct, array.bytes.size()},
          array.bytes.data()};
}

std::vector<NpyArray> download(const std::vector<ArgumentValue>& values, const Allocations& allocations) {
  std::vector<NpyArray> buffers(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!allocations[index]) continue;
    const Allocation& allocation = *allocations[index];
    buffers[index] = {values[index].name, allocation.type(), values[index].array.shape,
                      std::vector<std::byte>(allocation.bytes())};
    allocation.read(0, allocation.count(), buffers[index].bytes.data());
  }
  return buffers;
}

}  // namespace

LaunchResult Launch::runOn(std::size_t index, std::span<const BufferElement> watched) const {
  devices.select(index);
  const Module module(builds[index].object, !devices.emulated());
  const Kernel& chosen = chooseKernel(*module.object(), kernel);

  // The emulator stops a stray access itself, at its source line, which a guard zone would prevent.
  const Allocations allocations = upload(arguments, !devices.emulated());
  std::vector<Argument> given;
  given.reserve(arguments.size());
  for (const ArgumentValue& value : arguments) given.push_back(argumentOf(value, allocations));

  LaunchResult result{.description = matchSignature(chosen, grid, given)};
  PrintCapture printed;
  std::optional<Replay> replay;
  if (!watched.empty()) {
    replay.emplace(devices.runtime().handle);
    for (const auto [argument, element] : watched) replay->watch(*allocations[argument], element);
  }
  try {
    module.run(chosen, grid, given);
    result.buffers = download(arguments, allocations);
  } catch (const TestFailure& failure) {
    result.failure = failure.what();
  }
  result.printed = printed.text;
  if (replay) {
    for (const auto [argument, element] : watched)
      result.origins.push_back(replay->origin(*allocations[argument], element));
  }
  result.checkerError = devices.takeCheckerError();
  return result;
}

}  // namespace gcnkit::cli
