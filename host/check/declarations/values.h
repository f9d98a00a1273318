#pragma once

#include "check/declarations/known_values.h"
#include "check/declarations/unset_registers.h"
#include "check/rules.h"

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

// Whether a launch may give a wave more than 32 lanes.
bool usesUpperLanes(const Kernel& kernel);

// Where an access starts in the kernel's arguments, if it surely goes through their pointer.
std::optional<i64> argumentOffset(const KnownValues& known, const Node& node);
bool reachesScratch(const KnownValues& known, const isa::MemoryAccess& access);

// The rules that need values. Each looks at one node.
void checkExtents(const Subject& subject, const KnownValues& known, const Node& node, Findings& findings);
void checkPackedIds(const Subject& subject, const KnownValues& known, const Node& node, Findings& findings);

}  // namespace gcnkit::check
