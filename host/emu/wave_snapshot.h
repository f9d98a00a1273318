#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "emu/dispatch.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {

// A wave's registers at one moment.
class WaveSnapshot {
 public:
  WaveSnapshot() = default;
  explicit WaveSnapshot(const Wave& wave) : next_(wave.next) {
    for (const std::span<const u32> part : registersOf(wave))
      words_.insert(words_.end(), part.begin(), part.end());
  }

  bool matches(const Wave& wave) const {
    if (wave.next != next_) return false;
    const u32* saved = words_.data();
    return std::ranges::all_of(registersOf(wave), [&](std::span<const u32> part) {
      return std::equal(part.begin(), part.end(), std::exchange(saved, saved + part.size()));
    });
  }

 private:
  static std::array<std::span<const u32>, 3> registersOf(const Wave& wave) {
    const KernelDescriptor& descriptor = wave.group->dispatch().kernel.descriptor;
    return {{{wave.file, isa::kScalarRegisters},
             {wave.file + kVgprRows, descriptor.vgprs * kRow},
             {wave.file + kAgprRows, descriptor.agprs * kRow}}};
  }

  const Block* next_ = nullptr;  // stands for the address and the MODE register
  std::vector<u32> words_;
};

}  // namespace gcnkit::emu
