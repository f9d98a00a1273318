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
using LdsPatterns = std::map<const Operation*, LdsPattern>;

// A guess for each load that seems to have a pattern, as those of tiles do. It comes from running the
// launch's first wave once from top to bottom, without its branches and its vector accesses.
LdsPatterns guessLdsPatterns(Dispatch& dispatch, const Translation& translation);

}  // namespace gcnkit::emu::native
