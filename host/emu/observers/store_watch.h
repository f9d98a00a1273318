#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "emu/observer.h"

namespace gcnkit::emu {

// Remembers what last stored to some elements of global memory, over any number of launches.
class StoreWatch final : public Observer {
 public:
  // Watching an element again keeps what is known of it. Elements must not overlap.
  void watch(u64 address, u64 bytes);
  void clear();
  bool isEmpty() const { return lowest_ > end_; }
  // Such as "k.s:12, by lane 3 of wave 0 of workgroup (0, 0, 0) of k". Empty if no kernel stored to it.
  std::string lastStore(u64 address) const;

  void onAccess(const Wave& wave, const MemoryEvent& event) override;

 private:
  struct Element {
    u64 address;
    std::string lastStore;
  };

  mutable std::mutex lock_;
  std::map<u64, Element> byEnd_;
  // Around all of them, so that most stores take no lock.
  std::atomic<u64> lowest_ = ~u64{0};
  std::atomic<u64> end_ = 0;
};

}  // namespace gcnkit::emu
