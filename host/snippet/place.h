#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "snippet/dialect.h"
#include "snippet/value.h"

namespace gcnkit::snippet {

enum class Space { Sgpr, Vgpr, Agpr, Scratch, Buffer, Lds };

// The special registers are numbered as SGPRs, past the real ones.
enum : unsigned { kVcc = 128, kExec = 130, kM0 = 132, kScc };
constexpr unsigned kFirstWrapperSgpr = 80;
constexpr unsigned kLastWrapperSgpr = 101;
constexpr unsigned kBufferResourceSgpr = 88;
constexpr unsigned kScratchResourceSgpr = 96;
constexpr unsigned kVectorRegisters = 256;
constexpr unsigned kMaxMemoryBytes = 1 << 24;

// One dword of a wave's or a lane's state.
struct Register {
  Space space;
  unsigned index;

  auto operator<=>(const Register&) const = default;
};

// Where an input or a result lives.
struct Place {
  std::string text;
  Space space = Space::Sgpr;
  unsigned first = 0;     // register, or byte offset in a memory
  unsigned count = 0;     // of registers, or of values in a memory, where 0 means as many as are given
  bool perLane = false;   // whether each lane has a value
  bool laneMask = false;  // whose value for a lane is one bit
  std::optional<Type> type;

  // Throws InputError.
  static Place parse(std::string_view text, const Dialect& dialect);
  bool isMemory() const { return space == Space::Buffer || space == Space::Lds; }
  bool isExec() const { return space == Space::Sgpr && (first == kExec || first == kExec + 1); }
};

}  // namespace gcnkit::snippet
