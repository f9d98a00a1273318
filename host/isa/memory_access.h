#pragma once

#include <optional>
#include <string_view>

#include "isa/instruction.h"

namespace gcnkit::isa {

enum class Space : u8 { Scalar, ScalarBuffer, Buffer, Global, Flat };
enum class Direction : u8 { Load, Store };

// What a memory instruction moves for one lane. It follows from the mnemonic, in either generation's
// spelling.
struct MemoryAccess {
  Space space = Space::Global;
  Direction direction = Direction::Load;
  u8 bytes = 4;
  bool signExtend = false;

  unsigned dwords() const { return (bytes + 3) / 4; }
};

std::optional<MemoryAccess> findMemoryAccess(std::string_view mnemonic);

}  // namespace gcnkit::isa
