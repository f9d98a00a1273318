#include "target/generic.h"

#include <algorithm>
#include <array>

namespace gcnkit {
namespace {

// Each of these members has been in its family since the family's version 1.
constexpr auto kGenericTargets = std::to_array<GenericTarget>({
    {"gfx9-generic", 0x51, "gfx900 gfx906"},
    {"gfx9-4-generic", 0x5f, "gfx942 gfx950"},
    {"gfx10-3-generic", 0x53, "gfx1030"},
    {"gfx11-generic", 0x54, "gfx1100"},
    {"gfx12-generic", 0x59, "gfx1201"},
});

const GenericTarget* findBy(auto key, auto member) {
  const auto* found = std::ranges::find(kGenericTargets, key, member);
  return found == kGenericTargets.end() ? nullptr : found;
}

}  // namespace

const Target& GenericTarget::memberFor(const Target* preferred) const {
  if (preferred != nullptr && members.find(preferred->name) != std::string_view::npos) return *preferred;
  return *findTarget(members.substr(0, members.find(' ')));
}

const GenericTarget* findGenericTarget(std::string_view name) { return findBy(name, &GenericTarget::name); }

const GenericTarget* findGenericTargetByElfMachine(unsigned elfMachine) {
  return findBy(elfMachine, &GenericTarget::elfMachine);
}

}  // namespace gcnkit
