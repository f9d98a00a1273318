#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

namespace gcnkit::emu {

enum class MemoryKind { Device, Pinned, Managed, Module, Launch };

struct Allocation {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  MemoryKind kind = MemoryKind::Device;
  bool freed = false;

  std::uint64_t end() const { return address + size; }
  bool holds(std::uint64_t first, std::uint64_t bytes) const {
    return first - address <= size && bytes <= size - (first - address);
  }
  std::uint64_t distanceTo(std::uint64_t byte) const {
    return byte < address ? address - byte : byte < end() ? 0 : byte - end() + 1;
  }
};

// The table of all that a kernel may touch. A device address is the host address of the same byte.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  // Zeroed, page-aligned and far from its neighbours. Null if the host has no room.
  std::byte* allocate(std::uint64_t size, MemoryKind kind);
  // Waits for running kernels. False unless `address` starts a live allocation.
  bool release(const void* address);
  // Lets kernels use memory that the program owns, until release(). False if it overlaps an allocation.
  bool adopt(void* address, std::uint64_t size);

  // The live allocation that holds the byte.
  std::optional<Allocation> find(std::uint64_t address) const;
  // For messages: the closest allocation, which may be a recently freed one.
  std::optional<Allocation> nearest(std::uint64_t address) const;
  std::vector<Allocation> live() const;
  std::uint64_t bytesInUse() const;
  static std::uint64_t capacity();  // the host's memory

  // While this is held, nothing is released.
  std::shared_lock<std::shared_mutex> pin() const { return std::shared_lock(pinned_); }

 private:
  struct Entry {
    Allocation allocation;
    bool owned = true;
  };
  void forget(std::uint64_t address);

  mutable std::shared_mutex pinned_;
  mutable std::shared_mutex tableLock_;
  std::map<std::uint64_t, Entry> table_;
  std::deque<std::uint64_t> quarantine_;  // freed addresses, kept reserved so that a stale pointer faults
  std::uint64_t bytesInUse_ = 0;
};

}  // namespace gcnkit::emu
