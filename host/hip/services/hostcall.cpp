#include "hip/services/hostcall.h"

#include <fmt/core.h>

#include <atomic>
#include <bit>

#include "hip/services/printf_format.h"

// The layouts are those that ROCm's device library, ockl, is compiled against.
namespace gcnkit::hip {
namespace {

// amd_signal_t. A wave raises an interrupt only if there is a mailbox.
struct Doorbell {
  std::int64_t kind = 1;  // a user's signal
  std::int64_t value = 0;
  std::uint64_t* mailbox = nullptr;
  std::array<std::uint64_t, 5> rest{};
};

struct PacketHeader {
  std::uint64_t next;  // on a stack: an index, with a tag above it
  std::uint64_t activeLanes;
  std::uint32_t service;
  std::uint32_t control;
};
constexpr std::uint32_t kAwaitsAnswer = 1;
constexpr std::size_t kPayloadBytes = 4096;

// The headers and then the payloads follow this.
struct Buffer {
  PacketHeader* headers;
  std::byte* payloads;
  Doorbell* doorbell;
  std::uint64_t freeStack;
  std::uint64_t readyStack;
  std::uint64_t indexMask;

  alignas(64) Doorbell ownDoorbell;
  std::uint64_t ownMailbox;
};

enum Service { kCallFunction = 1, kPrintf, kMemory };

// The first word of a slot describes its part of a message.
constexpr std::uint64_t kBegins = 1;
constexpr std::uint64_t kEnds = 2;
constexpr unsigned kLengthShift = 5;
constexpr unsigned kIdShift = 8;
constexpr std::size_t kLongestMessage = 16 << 20;

constexpr const char* kDamaged = "the kernel has damaged its hostcall buffer";

std::size_t payloadOffset(std::uint64_t packets, std::uint64_t index) {
  return sizeof(Buffer) + packets * sizeof(PacketHeader) + index * kPayloadBytes;
}

}  // namespace

Hostcalls::Hostcalls(emu::Memory& memory, Heap& heap, unsigned waves)
    : heap_(heap), packets_(std::bit_ceil(waves)), memory_(memory, payloadOffset(packets_, packets_)) {
  Buffer& buffer = *memory_.as<Buffer>();
  buffer.headers = memory_.as<PacketHeader>(sizeof(Buffer));
  buffer.payloads = memory_.as<std::byte>(payloadOffset(packets_, 0));
  buffer.ownDoorbell = {.mailbox = &buffer.ownMailbox};
  buffer.doorbell = &buffer.ownDoorbell;
  buffer.indexMask = packets_ - 1;
  // Zero ends a stack, so every link has a tag of 1.
  for (std::uint64_t index = 0; index + 1 < packets_; ++index)
    buffer.headers[index].next = packets_ + index + 1;
  buffer.freeStack = packets_;
}

// The kernel can write all of the buffer, so no pointer or count in it is believed.
std::string Hostcalls::serve() {
  const std::lock_guard lock(mutex_);
  std::uint64_t link = std::atomic_ref(memory_.as<Buffer>()->readyStack).exchange(0);
  for (std::uint64_t left = packets_; link != 0; --left) {
    if (left == 0) return kDamaged;
    const std::uint64_t index = link & (packets_ - 1);
    PacketHeader& header = memory_.as<PacketHeader>(sizeof(Buffer))[index];
    link = header.next;
    Slot* slots = memory_.as<Slot>(payloadOffset(packets_, index));
    for (std::uint64_t lanes = header.activeLanes; lanes != 0; lanes &= lanes - 1) {
      std::string refusal = answer(header.service, slots[std::countr_zero(lanes)]);
      if (!refusal.empty()) return refusal;
    }
    std::atomic_ref(header.control).fetch_and(~kAwaitsAnswer);
  }
  return {};
}

std::string Hostcalls::answer(std::uint32_t service, Slot& slot) {
  switch (service) {
    case kPrintf: return addToMessage(slot);
    case kMemory:
      if (slot[0] == 0) {
        slot[0] = heap_.allocate(slot[1]);
      } else if (!heap_.release(slot[0])) {
        return fmt::format("the kernel frees {:#x}, which its malloc did not give", slot[0]);
      }
      return {};
    case kCallFunction:
      return "the kernel asks the host to call a function, which the emulator does not allow";
    default: return fmt::format("the kernel asks the host for service {}, which the emulator lacks", service);
  }
}

std::string Hostcalls::addToMessage(Slot& slot) {
  const std::uint64_t descriptor = slot[0];
  if (descriptor & kBegins) {
    slot[0] = (descriptor & ((1U << kIdShift) - 1) & ~kBegins) | nextMessage_ << kIdShift;
    messages_.try_emplace(nextMessage_++);
  }
  const auto message = messages_.find(slot[0] >> kIdShift);
  if (message == messages_.end()) return kDamaged;
  std::string& bytes = message->second;
  bytes.append(reinterpret_cast<const char*>(&slot[1]), (descriptor >> kLengthShift & 7) * sizeof slot[1]);
  if (bytes.size() > kLongestMessage)
    return fmt::format("a printf message is longer than the limit of {} MiB", kLongestMessage >> 20);
  if (!(descriptor & kEnds)) return {};

  PrintfArguments arguments(bytes);
  const bool toStandardError = (arguments.number().value_or(0) & 1) != 0;
  const std::string format = arguments.string().value_or("");
  slot[0] = printMessage(toStandardError, format, arguments);
  messages_.erase(message);
  return {};
}

}  // namespace gcnkit::hip
