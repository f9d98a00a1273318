#pragma once

#include <vector>

#include "emu/checks/unwritten/marks.h"
#include "emu/lower/lane_routing.h"
#include "isa/effects.h"

namespace gcnkit::emu::checks {

// Registers that an instruction reads or writes, down to the half and the lane.
struct Touch {
  enum class Lanes : u8 { Active, All, One };

  u16 first;
  u8 count;
  isa::Purpose purpose;
  u8 halves = kBothHalves;
  Lanes lanes = Lanes::Active;
  u8 lane = 0;
  isa::RegisterIndex index;  // by which M0 moves it

  unsigned end() const { return first + count; }
  bool isScalar() const { return first < isa::kFirstVgpr; }
  u64 lanesOf(const Wave& wave) const {
    return lanes == Lanes::Active ? wave.exec() : lanes == Lanes::All ? wave.allLanes : u64{1} << lane;
  }
};

// How marks get from an instruction's sources to its results.
enum class Spread : u8 {
  None,    // its results are clean, or it is a memory access
  Whole,   // any mark in a lane's sources marks all its results
  Upward,  // as carries go: a half is marked by the same and the lower halves
  Moved,   // each half is marked by the same half
  Probed,  // found by running it on different junk
};

struct Facts {
  isa::Effects effects;
  std::vector<Touch> reads;  // with any destination of which a part is kept
  std::vector<Touch> writes;
  Spread spread = Spread::None;
  bool indexed = false;
};

Facts factsOf(const Lowering& lowering);

}  // namespace gcnkit::emu::checks
