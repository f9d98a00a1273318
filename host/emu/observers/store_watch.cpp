#include "emu/observers/store_watch.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/dispatch.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {

void StoreWatch::watch(u64 address, u64 bytes) {
  const std::lock_guard guard(lock_);
  byEnd_.try_emplace(address + bytes, Element{address, {}});
  lowest_ = std::min(lowest_.load(), address);
  end_ = std::max(end_.load(), address + bytes);
}

void StoreWatch::clear() {
  const std::lock_guard guard(lock_);
  byEnd_.clear();
  lowest_ = ~u64{0};
  end_ = 0;
}

std::string StoreWatch::lastStore(u64 address) const {
  const std::lock_guard guard(lock_);
  const auto found = byEnd_.upper_bound(address);
  return found != byEnd_.end() && found->second.address <= address ? found->second.lastStore : "";
}

void StoreWatch::onAccess(const Wave& wave, const MemoryEvent& event) {
  if (event.region != Region::Global || event.direction == isa::Direction::Load) return;
  forEachLane(event.addresses.lanes, [&](unsigned lane) {
    const u64 first = event.address(lane);
    const u64 end = first + event.bytes;
    if (end <= lowest_ || first >= end_) return;
    const std::lock_guard guard(lock_);
    for (auto entry = byEnd_.upper_bound(first); entry != byEnd_.end() && entry->second.address < end;
         ++entry) {
      entry->second.lastStore = fmt::format(
          "{}, by lane {} of {}", describe(wave.group->dispatch().object.place(event.instruction.address)),
          lane, wave.group->describe(wave));
    }
  });
}

}  // namespace gcnkit::emu
