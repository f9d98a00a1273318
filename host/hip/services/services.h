#pragma once

#include <optional>
#include <vector>

#include "emu/device.h"
#include "emu/services.h"
#include "hip/services/hostcall.h"
#include "hip/services/printf_buffer.h"

namespace gcnkit::hip {

// What one launch at a time has of the host. Each part is made for the first kernel that asks for it.
struct LaunchServices : emu::Services {
  std::string interrupt() override { return hostcalls ? hostcalls->serve() : std::string(); }

  std::optional<Hostcalls> hostcalls;
  std::optional<PrintfBuffer> messages;
};

// Launches kernels on one device, with the services that their hidden arguments ask for.
class Server {
 public:
  explicit Server(emu::Device& device) : device_(device), heap_(device.memory()) {}

  emu::LaunchResult launch(const emu::Module& module, const Kernel& kernel, emu::Launch launch,
                           const emu::Settings& settings);

 private:
  std::unique_ptr<LaunchServices> takeServices();

  emu::Device& device_;
  Heap heap_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<LaunchServices>> idle_;
};

}  // namespace gcnkit::hip
