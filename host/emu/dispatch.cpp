#include "emu/dispatch.h"

#include <fmt/format.h>

#include <algorithm>

#include "emu/checks/state.h"
#include "emu/entry_state.h"
#include "emu/lowering.h"
#include "emu/program.h"
#include "emu/services.h"

namespace gcnkit::emu {
namespace {

constexpr u64 kMaxKernargBytes = 1 << 20;
constexpr u64 kMaxScratchBytesOfWave = 16 << 20;

// hsa_kernel_dispatch_packet_t
struct DispatchPacket {
  u16 header;
  u16 dimensions;
  std::array<u16, 3> groupSize;
  u16 reserved;
  std::array<u32, 3> workItems;
  u32 scratchBytes;
  u32 ldsBytes;
  u64 descriptor;
  u64 kernarg;
  std::array<u64, 2> completion;
};
constexpr u16 kKernelDispatchPacket = 2;

// Of amd_queue_t, code reads only the apertures, and only on gfx8.
struct Queue {
  std::array<u32, 16> before;
  u32 sharedAperture;
  u32 privateAperture;
  std::array<u32, 46> after;
};

[[noreturn]] void refuse(const Kernel& kernel, std::string_view why) {
  throw Fault{Outcome::BadLaunch,
              {.rule = "launch", .message = fmt::format("cannot launch {}: {}", kernel.name, why)}};
}

u64 roundUp(u64 value, u64 unit) { return (value + unit - 1) / unit * unit; }

u16 dimensionsOf(const Launch& launch) {
  return launch.workItems[2] > 1 ? 3 : launch.workItems[1] > 1 ? 2 : 1;
}

u64 scratchBytesOf(const KernelDescriptor& descriptor, const Settings& settings) {
  return roundUp(u64{descriptor.scratchBytes} + (descriptor.dynamicStack ? settings.stackBytes : 0),
                 sizeof(u32));
}

// Those that are not named here are zero: the offsets of the grid, and services that the runtime lacks.
u64 hiddenValue(std::string_view kind, const Launch& launch, u64 queue) {
  const unsigned axis = std::clamp(kind.back(), 'x', 'z') - 'x';
  if (kind.starts_with("hidden_block_count_")) return launch.workItems[axis] / launch.groupSize[axis];
  if (kind.starts_with("hidden_group_size_")) return launch.groupSize[axis];
  if (kind.starts_with("hidden_remainder_")) return launch.workItems[axis] % launch.groupSize[axis];
  if (kind == "hidden_grid_dims") return dimensionsOf(launch);
  if (kind == "hidden_dynamic_lds_size") return launch.dynamicLdsBytes;
  if (kind == "hidden_private_base") return kPrivateAperture;
  if (kind == "hidden_shared_base") return kSharedAperture;
  if (kind == "hidden_queue_ptr") return queue;
  if (launch.services == nullptr) return 0;
  if (kind == "hidden_hostcall_buffer") return launch.services->hostcallBuffer;
  if (kind == "hidden_printf_buffer") return launch.services->printfBuffer;
  if (kind == "hidden_heap_v1") return launch.services->heap;
  return 0;
}

template <class T>
void put(const Allocation& allocation, const T& value) {
  std::memcpy(reinterpret_cast<void*>(allocation.address), &value, sizeof value);
}

}  // namespace

Dispatch::Dispatch(Memory& memory, const Module& module, const Kernel& kernel, const Launch& launch,
                   const Settings& settings)
    : memory(memory),
      module(module),
      object(module.object()),
      target(*object.targetId().target),
      kernel(kernel),
      program(module.program(kernel)),
      launch(launch),
      settings(settings) {
  const KernelDescriptor& descriptor = kernel.descriptor;
  const u64 kernargBytes =
      std::max<u64>({descriptor.kernargBytes, kernel.metadata.kernargBytes, launch.arguments.size()});
  if (kernargBytes > kMaxKernargBytes)
    refuse(kernel,
           fmt::format("its arguments take {} bytes, and the limit is {}", kernargBytes, kMaxKernargBytes));
  checkLimits();
  groups = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    groupCounts[axis] = roundUp(launch.workItems[axis], launch.groupSize[axis]) / launch.groupSize[axis];
    if (__builtin_mul_overflow(groups, groupCounts[axis], &groups) || groups >> 62 != 0)
      refuse(kernel, "the grid has too many workgroups");
  }
  ldsBytes = descriptor.ldsBytes + launch.dynamicLdsBytes;
  scratchBytes = scratchBytesOf(descriptor, settings);

  entryLayout = entryLayoutOf(*this);
  entryMode = entryModeOf(descriptor);
  entry = program.block(kernel.firstAddress(), entryMode,
                        settings.instrumented() ? Checking::Guards : Checking::None);
  if (entry == nullptr) refuse(kernel, "there is no instruction at its entry point");

  // The arguments come last, so that reading past them reaches nothing.
  storage_.resize((sizeof(DispatchPacket) + sizeof(Queue) + kernargBytes) / sizeof(Line) + 1);
  packet = {reinterpret_cast<u64>(storage_.data()), sizeof(DispatchPacket), MemoryKind::Launch};
  queue = {packet.end(), sizeof(Queue), MemoryKind::Launch};
  kernarg = {queue.end(), kernargBytes, MemoryKind::Launch};
  fillKernarg();
  fillPacket();
  if (settings.instrumented()) checks = std::make_unique<checks::LaunchChecks>(*this);
  if (settings.checks == Checks::All) checkRequiredSize();
}

Dispatch::~Dispatch() = default;

// HIP launches it anyway, although the code may have the size built in.
void Dispatch::checkRequiredSize() {
  const auto& required = kernel.metadata.requiredGroupSize;
  if (!required || *required == launch.groupSize) return;
  findings.add({kernel.entryAddress, "group-size"}, 0, [&] {
    return Diagnostic{
        .place = object.place(kernel.entryAddress),
        .message = fmt::format("{} is launched with workgroups of {}, and its metadata requires {}",
                               kernel.name, fmt::join(launch.groupSize, "x"), fmt::join(*required, "x"))};
  });
}

void Dispatch::checkLimits() const {
  const auto [x, y, z] = launch.groupSize;
  const unsigned declared = kernel.metadata.maxGroupSize;
  const unsigned largest = declared != 0 ? std::min(declared, kMaxGroupSize) : kMaxGroupSize;
  if (std::min({x, y, z}) == 0 || std::max({x, y, z}) > largest || x * y * z > largest) {
    refuse(kernel,
           fmt::format("a workgroup has {}x{}x{} work-items, and may have 1 to {}", x, y, z, largest));
  }
  const u64 lds = u64{kernel.descriptor.ldsBytes} + launch.dynamicLdsBytes;
  if (lds > target.ldsBytes)
    refuse(kernel, fmt::format("it needs {} bytes of LDS, and {} has {}", lds, target.name, target.ldsBytes));
  const u64 scratch = scratchBytesOf(kernel.descriptor, settings);
  const u64 scratchLimit = kMaxScratchBytesOfWave / kernel.descriptor.waveSize;
  if (scratch > scratchLimit)
    refuse(kernel,
           fmt::format("a work-item needs {} bytes of scratch, and the limit is {}", scratch, scratchLimit));
}

void Dispatch::fillKernarg() {
  auto* bytes = reinterpret_cast<std::byte*>(kernarg.address);
  std::fill_n(reinterpret_cast<u32*>(bytes), roundUp(kernarg.size, sizeof(u32)) / sizeof(u32), kJunk);
  std::ranges::copy(launch.arguments, bytes);
  for (const KernelArgument& argument : kernel.metadata.arguments) {
    if (!argument.hidden()) continue;
    const u64 value = hiddenValue(argument.kind, launch, queue.address);
    std::memset(bytes + argument.offset, 0, argument.size);
    std::memcpy(bytes + argument.offset, &value, std::min<u64>(argument.size, sizeof value));
  }
}

void Dispatch::fillPacket() {
  const auto [x, y, z] = launch.groupSize;
  put(packet, DispatchPacket{.header = kKernelDispatchPacket,
                             .dimensions = dimensionsOf(launch),
                             .groupSize = {static_cast<u16>(x), static_cast<u16>(y), static_cast<u16>(z)},
                             .workItems = launch.workItems,
                             .scratchBytes = scratchBytes,
                             .ldsBytes = ldsBytes,
                             .descriptor = program.imageAddress() + kernel.descriptorAddress,
                             .kernarg = kernarg.address});
  put(queue, Queue{.sharedAperture = kSharedAperture, .privateAperture = kPrivateAperture});
}

std::optional<Allocation> Dispatch::find(u64 address) const {
  for (const Allocation* own : {&kernarg, &packet, &queue}) {
    if (own->holds(address, 1)) return *own;
  }
  return memory.find(address);
}

std::string Dispatch::argumentPointingInto(const Allocation& allocation) const {
  for (unsigned index = 0; const KernelArgument& argument : kernel.metadata.arguments) {
    ++index;
    if (argument.size != sizeof(u64)) continue;
    u64 pointer = 0;
    std::memcpy(&pointer, reinterpret_cast<const void*>(kernarg.address + argument.offset), sizeof pointer);
    if (allocation.holds(pointer, 0)) return argument.name.empty() ? std::to_string(index) : argument.name;
  }
  return {};
}

}  // namespace gcnkit::emu
