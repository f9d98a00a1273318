#pragma once

#include <new>

#include "emu/memory.h"

namespace gcnkit::hip {

// Zeroed memory that the runtime shares with kernels. Destroying it waits for the running ones.
class OwnedMemory {
 public:
  OwnedMemory(emu::Memory& memory, std::uint64_t bytes)
      : memory_(memory), start_(memory.allocate(bytes, emu::MemoryKind::Pinned)) {
    if (!start_) throw std::bad_alloc();
  }
  OwnedMemory(const OwnedMemory&) = delete;
  OwnedMemory& operator=(const OwnedMemory&) = delete;
  ~OwnedMemory() { memory_.release(start_); }

  template <class T>
  T* as(std::size_t offset = 0) const {
    return reinterpret_cast<T*>(start_ + offset);
  }
  std::uint64_t address() const { return reinterpret_cast<std::uintptr_t>(start_); }

 private:
  emu::Memory& memory_;
  std::byte* start_;
};

}  // namespace gcnkit::hip
