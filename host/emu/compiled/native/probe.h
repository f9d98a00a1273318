#pragma once

#include <array>

#include "emu/compiled/translation.h"

namespace gcnkit::emu::native {

// How the addresses of an LDS load lie in every chunk of lanes.
struct LdsPattern {
  std::array<u32, kChunkLanes> offsets;  // from the chunk's lowest
  bool chunksAlike;
  bool broadcast;  // a chunk has one address, and they rise evenly

  auto operator<=>(const LdsPattern&) const = default;
};

// Tuned code is quickest where these hold, and tests each before it relies on it.
struct Guesses {
  std::map<const Operation*, LdsPattern> ldsPatterns;  // of the accesses that have one, as those of tiles do
  std::set<const Operation*> consecutive;              // accesses to global memory
};

// Runs the launch's first wave once from top to bottom, without its branches and its vector accesses.
Guesses probe(Dispatch& dispatch, const Translation& translation);

}  // namespace gcnkit::emu::native
