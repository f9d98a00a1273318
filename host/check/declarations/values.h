#pragma once

#include "check/declarations/known_values.h"
#include "check/declarations/unset_registers.h"

namespace gcnkit::check {

struct Values {
  // As the descriptor has them set up.
  static Values atEntry(const Subject& subject);

  bool join(const Values& other) {
    const bool changed = known.join(other.known);
    return unset.join(other.unset) || changed;
  }

  KnownValues known;
  UnsetRegisters unset;
};

// How many SGPRs the descriptor's user SGPR settings ask for.
unsigned userSgprsEnabled(const KernelDescriptor& descriptor);

// Where a scalar or global load starts in the kernel's arguments, if it surely reads them.
std::optional<u64> argumentOffset(const KnownValues& known, const Node& node);
bool reachesScratch(const KnownValues& known, const isa::MemoryAccess& access);

// The rules that need values. Each looks at one node.
void checkExtents(const Subject& subject, const KnownValues& known, const Node& node, Findings& findings);
void checkPackedIds(const Subject& subject, const KnownValues& known, const Node& node, Findings& findings);

}  // namespace gcnkit::check
