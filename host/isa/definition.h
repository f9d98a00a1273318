#pragma once

#include <span>
#include <string_view>

#include "isa/signature.h"

namespace gcnkit {
struct Target;
}

namespace gcnkit::isa {

// Vector definitions also serve the scalar unit's float instructions, which compute the same thing once.
enum class Unit { Scalar, Vector };

// An instruction that is a function of one lane, from a header in scalar/ or vector/.
struct Definition {
  std::string_view name;
  Unit unit;
  Signature signature;
  std::string_view header;  // as it is included
};

std::span<const Definition> allDefinitions();
// Null for instructions that are defined a wave at a time, and for unknown ones.
const Definition* findDefinition(std::string_view mnemonic, const Target& target);

}  // namespace gcnkit::isa
