#pragma once

#include "hip/services/owned_memory.h"
#include "object/code_object.h"

namespace gcnkit::hip {

// Where a kernel built with -mprintf-kind=buffered leaves its messages, for the host to print once it has
// ended.
class PrintfBuffer {
 public:
  static constexpr std::uint32_t kBytes = 16 << 20;

  explicit PrintfBuffer(emu::Memory& memory);

  std::uint64_t address() const { return memory_.address(); }
  // Prints the messages and forgets them. Returns what went wrong, or nothing.
  std::string flush(const CodeObject& object);

 private:
  OwnedMemory memory_;
};

}  // namespace gcnkit::hip
