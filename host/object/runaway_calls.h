#pragma once

#include <cstdint>
#include <set>

#include "object/program.h"

namespace gcnkit {

// Past this, clang would run out of memory.
inline constexpr std::uint64_t kMaxMacroCalls = 1 << 21;

// Statements that could keep the assembler busy for long, as far as the macros' names are written out.
struct RunawayCalls {
  std::set<const Statement*> recursive;  // every cycle of calls has one of these
  std::set<const Statement*> tooMany;    // each starts a macro that is sure to make over kMaxMacroCalls
};

RunawayCalls findRunawayCalls(const Program& program);

}  // namespace gcnkit
