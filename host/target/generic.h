#pragma once

#include <string_view>

#include "target/target.h"

namespace gcnkit {

// A family such as gfx9-generic, whose code runs on each of its members.
struct GenericTarget {
  std::string_view name;
  unsigned elfMachine;       // EF_AMDGPU_MACH
  std::string_view members;  // those that gcnkit has, apart by spaces

  // `preferred` if that is a member, and otherwise the first.
  const Target& memberFor(const Target* preferred) const;
};

const GenericTarget* findGenericTarget(std::string_view name);
const GenericTarget* findGenericTargetByElfMachine(unsigned elfMachine);

}  // namespace gcnkit
