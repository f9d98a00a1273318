#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>

#include "hip/services/heap.h"

namespace gcnkit::hip {

// The buffer through which the waves of one launch call the host: for printf, for the message of an assert,
// and for memory. A wave takes a packet from one stack, fills it, puts it on another and raises an interrupt.
class Hostcalls {
 public:
  // Each of the waves that run at once needs a packet.
  Hostcalls(emu::Memory& memory, Heap& heap, unsigned waves);

  std::uint64_t address() const { return memory_.address(); }
  // Answers the packets that are ready. Returns why one cannot be answered, or nothing.
  std::string serve();

 private:
  using Slot = std::array<std::uint64_t, 8>;  // one lane's request, and then its answer

  std::string answer(std::uint32_t service, Slot& slot);
  std::string addToMessage(Slot& slot);

  Heap& heap_;
  const std::uint64_t packets_;
  OwnedMemory memory_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::string> messages_;  // those that have begun and not ended
  std::uint64_t nextMessage_ = 0;
};

}  // namespace gcnkit::hip
