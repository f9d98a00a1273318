#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "emu/checks/unwritten/register_marks.h"

namespace gcnkit {
class CodeObject;
}
namespace gcnkit::emu {
struct Setting;
}

namespace gcnkit::emu::checks {

// What a wave may do to LDS.
struct Directions {
  bool loads = false;
  bool stores = false;
  bool updates = false;
};

// That a kernel needs no guards until it loads a mark: no mark that its registers start with can be reported,
// or reach LDS, and no access to LDS is in flight at a barrier.
struct Proof {
  // For the address of a load, a bit for each dword of its result whose marks do no harm.
  std::unordered_map<u64, u32> harmless;
  // For the address of each barrier's signal, what may happen from its wait to the next.
  std::map<u64, Directions> epochs;
  // All groups of one size reach the same bytes of LDS between the same barriers.
  bool repeatsLds = false;

  // Of the first signal from this address on.
  Directions afterBarrier(u64 address) const { return epochs.lower_bound(address)->second; }
  u32 harmlessDwords(const isa::Instruction& load) const {
    const auto found = harmless.find(load.address);
    return found != harmless.end() ? found->second : 0;
  }
};

// Of one kernel.
class Proofs {
 public:
  Proofs(const CodeObject& object, const Kernel& kernel) : object_(object), kernel_(kernel) {}

  // For waves that start with these registers unset. Null if there is none.
  const Proof* find(const Setting& setting, const UnitSet& unset, bool allLanesActive);

 private:
  const CodeObject& object_;
  const Kernel& kernel_;
  std::mutex lock_;
  std::map<std::pair<UnitSet, bool>, std::optional<Proof>> known_;
};

}  // namespace gcnkit::emu::checks
