#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "hip/services/owned_memory.h"

namespace gcnkit::hip {

// Behind malloc in device code. The allocator is in the kernel: it needs a zeroed state, and asks for its
// slabs.
class Heap {
 public:
  explicit Heap(emu::Memory& memory) : memory_(memory) {}

  std::uint64_t stateAddress();
  // 0 if there is no room.
  std::uint64_t allocate(std::uint64_t bytes);
  // False if it is not one of ours. The memory goes at the next sweep, since none may go while a kernel runs.
  bool release(std::uint64_t address);
  void sweep();

 private:
  using Blocks = std::map<std::uint64_t, std::unique_ptr<OwnedMemory>>;

  emu::Memory& memory_;
  std::mutex mutex_;
  std::unique_ptr<OwnedMemory> state_;
  Blocks live_;
  Blocks released_;
};

}  // namespace gcnkit::hip
