#pragma once

#include <array>
#include <memory>

#include "emu/device.h"
#include "emu/entry_layout.h"
#include "emu/findings.h"
#include "emu/wave.h"

namespace gcnkit::emu {

namespace checks {
struct LaunchChecks;
}

// A launch that cannot start, or was stopped.
struct Fault {
  Outcome outcome;
  Diagnostic diagnostic;
};

// One launch of a kernel: all that its workgroups share.
class Dispatch {
 public:
  // Throws Fault if the launch is past a limit of the kernel or the target.
  Dispatch(Memory& memory, const Module& module, const Kernel& kernel, const Launch& launch,
           const Settings& settings);
  ~Dispatch();

  Memory& memory;
  const Module& module;
  const CodeObject& object;
  const Target& target;
  const Kernel& kernel;
  Program& program;
  const Launch& launch;
  const Settings& settings;

  std::array<u32, 3> groupCounts{};
  u64 groups = 0;
  u32 ldsBytes = 0;
  u32 scratchBytes = 0;  // of one work-item
  u32 entryMode = 0;
  EntryLayout entryLayout{};
  const Block* entry = nullptr;

  // The memory that the launch itself provides.
  Allocation kernarg;
  Allocation packet;
  Allocation queue;

  // The allocation that holds the byte, among these and the device's.
  std::optional<Allocation> find(u64 address) const;
  // The kernel argument that points into an allocation, or nothing.
  std::string argumentPointingInto(const Allocation& allocation) const;

  Findings findings;
  std::unique_ptr<const checks::LaunchChecks> checks;  // null unless the settings are instrumented

 private:
  void checkLimits() const;
  void checkRequiredSize();
  void fillKernarg();
  void fillPacket();

  struct alignas(64) Line {
    std::byte bytes[64];
  };
  std::vector<Line> storage_;
};

}  // namespace gcnkit::emu
