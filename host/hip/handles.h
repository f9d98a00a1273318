#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "hip/api.h"

namespace gcnkit::hip {

// Handles are numbers that are never used twice, so a stale one cannot come to name a newer object.
inline std::atomic<std::uintptr_t> nextHandle = 0x1000;

template <class Handle, class Object>
class Handles {
 public:
  Handle add(std::shared_ptr<Object> object) {
    const auto handle = reinterpret_cast<Handle>(nextHandle += 16);
    const std::lock_guard lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  // The object outlives its handle for as long as a call is using it.
  std::shared_ptr<Object> get(Handle handle, hipError_t ifUnknown = hipErrorInvalidHandle) const {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    require(found != objects_.end(), ifUnknown);
    return found->second;
  }

  std::shared_ptr<Object> remove(Handle handle, hipError_t ifUnknown = hipErrorInvalidHandle) {
    const std::lock_guard lock(mutex_);
    const auto entry = objects_.extract(handle);
    require(!entry.empty(), ifUnknown);
    return std::move(entry.mapped());
  }

  template <class Predicate>
  void removeIf(const Predicate& matches) {
    const std::lock_guard lock(mutex_);
    std::erase_if(objects_, [&](const auto& entry) { return matches(*entry.second); });
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
};

}  // namespace gcnkit::hip
