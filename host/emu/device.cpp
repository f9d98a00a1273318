#include "emu/device.h"

#include <fmt/core.h>

#include "emu/dispatch.h"
#include "emu/program.h"
#include "target/input_error.h"

namespace gcnkit::emu {

Module::Module(Memory& memory, std::shared_ptr<const CodeObject> object)
    : memory_(memory),
      object_(std::move(object)),
      image_(memory.allocate(object_->imageSize(), MemoryKind::Module)) {
  if (image_ == nullptr) {
    throw InputError(
        fmt::format("{}: there is no room for its image of {} bytes", object_->name(), object_->imageSize()));
  }
  try {
    object_->load({image_, object_->imageSize()});
    for (const Kernel& kernel : object_->kernels()) {
      programs_.push_back(std::make_unique<Program>(*object_, kernel, reinterpret_cast<u64>(image_)));
    }
  } catch (...) {
    memory_.release(image_);
    throw;
  }
}

Module::~Module() { memory_.release(image_); }

Program& Module::program(const Kernel& kernel) const {
  return *programs_.at(&kernel - object_->kernels().data());
}

std::unique_ptr<Module> Device::load(std::shared_ptr<const CodeObject> object) {
  if (!object->targetId().runsOn(id_)) {
    throw InputError(fmt::format(
        "{0}: built for {3}, but the device is {2}; build it with --arch {2}, or run it with --arch {1}",
        object->name(), object->targetId().text(), id_.text(), object->builtFor()));
  }
  return std::make_unique<Module>(memory_, std::move(object));
}

LaunchResult Device::launch(const Module& module, const Kernel& kernel, const Launch& launch,
                            const Settings& settings) {
  const auto pinned = memory_.pin();
  try {
    Dispatch dispatch(memory_, module, kernel, launch, settings);
    return dispatch.program.engines.run(dispatch);
  } catch (Fault& fault) {
    return {fault.outcome, {std::move(fault.diagnostic)}};
  }
}

}  // namespace gcnkit::emu
