#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "emu/checks/unwritten/register_marks.h"

namespace gcnkit {
class CodeObject;
}
namespace gcnkit::emu {
struct Setting;
}

namespace gcnkit::emu::checks {

// A bit for each isa::Direction in which a wave may reach LDS.
using Directions = u32;
constexpr Directions directionsOf(isa::Direction direction) { return 1U << static_cast<unsigned>(direction); }
constexpr bool mayConflict(Directions directions) {
  return (directions & ~directionsOf(isa::Direction::Load)) != 0 &&
         directions != directionsOf(isa::Direction::Atomic);
}

// What holds on every path of a kernel. Each fact saves the checks some work.
struct Proof {
  // No mark that the registers start with can be reported or reach LDS, so a wave needs no guards until it
  // loads one.
  bool keepsMarksHarmless = false;
  // Otherwise, the only unset registers that need marks: those that some instruction may find unwritten.
  std::optional<UnitSet> readUnset;
  // No access to LDS is in flight at a barrier, so none needs counting.
  bool finishesLds = false;
  // All groups of one size reach the same bytes of LDS between the same barriers, with the same waits.
  bool repeatsLds = false;
  // For the address of a load, a bit for each dword of its result whose marks do no harm.
  std::unordered_map<u64, u32> harmless;
  // For the address of each barrier's signal, what may happen from its wait to the next. Empty if that is
  // never so little that it cannot race.
  std::vector<std::pair<u64, Directions>> epochs;

  // Of the first signal from this address on.
  Directions afterBarrier(u64 address) const {
    const auto found = std::ranges::lower_bound(epochs, address, {}, &std::pair<u64, Directions>::first);
    return found != epochs.end() ? found->second : directionsOf(isa::Direction::Store);
  }
  u32 harmlessDwords(const isa::Instruction& load) const {
    const auto found = harmless.find(load.address);
    return found != harmless.end() ? found->second : 0;
  }
};

// Of one kernel.
class Proofs {
 public:
  Proofs(const CodeObject& object, const Kernel& kernel) : object_(object), kernel_(kernel) {}

  // For waves that start with these registers unset.
  const Proof& find(const Setting& setting, const UnitSet& unset, bool allLanesActive);

 private:
  const CodeObject& object_;
  const Kernel& kernel_;
  std::mutex lock_;
  std::map<std::pair<UnitSet, bool>, Proof> known_;
};

}  // namespace gcnkit::emu::checks
