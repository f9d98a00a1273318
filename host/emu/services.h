#pragma once

#include <cstdint>
#include <string>

namespace gcnkit::emu {

// What a runtime offers compiled kernels, through their hidden arguments.
class Services {
 public:
  virtual ~Services() = default;

  // Answers s_sendmsg MSG_INTERRUPT before the wave goes on, on any of the launch's threads. Returns why the
  // launch must stop, or nothing.
  virtual std::string interrupt() = 0;

  std::uint64_t hostcallBuffer = 0;
  std::uint64_t printfBuffer = 0;
  std::uint64_t heap = 0;
};

}  // namespace gcnkit::emu
