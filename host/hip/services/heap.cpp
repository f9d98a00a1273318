#include "hip/services/heap.h"

namespace gcnkit::hip {
namespace {

constexpr std::uint64_t kStateBytes = 128 << 10;
// The allocator finds a slab's header by rounding a pointer down to this.
constexpr std::uint64_t kSlabBytes = 2 << 20;

}  // namespace

std::uint64_t Heap::stateAddress() {
  const std::lock_guard lock(mutex_);
  if (!state_) state_ = std::make_unique<OwnedMemory>(memory_, kStateBytes);
  return state_->address();
}

std::uint64_t Heap::allocate(std::uint64_t bytes) try {
  if (bytes > emu::Memory::capacity()) return 0;
  const std::uint64_t alignment = bytes == kSlabBytes ? kSlabBytes : 1;
  auto block = std::make_unique<OwnedMemory>(memory_, bytes + alignment - 1);
  const std::uint64_t address = (block->address() + alignment - 1) / alignment * alignment;
  const std::lock_guard lock(mutex_);
  live_.emplace(address, std::move(block));
  return address;
} catch (const std::bad_alloc&) {
  return 0;
}

bool Heap::release(std::uint64_t address) {
  const std::lock_guard lock(mutex_);
  return released_.insert(live_.extract(address)).inserted;
}

void Heap::sweep() {
  Blocks released;  // destroyed after the lock is gone: that waits for kernels, which may wait for the lock
  const std::lock_guard lock(mutex_);
  released.swap(released_);
}

}  // namespace gcnkit::hip
