#pragma once

#include <map>

#include "check/graph.h"

namespace gcnkit::cli {

struct LiveRegisters {
  unsigned vector = 0;  // VGPRs and AGPRs
  unsigned scalar = 0;  // the numbered SGPRs

  void raiseTo(const LiveRegisters& other) {
    vector = std::max(vector, other.vector);
    scalar = std::max(scalar, other.scalar);
  }
};

// By address: the registers whose values some path still reads, just before or just after the instruction.
std::map<u64, LiveRegisters> liveRegisters(const check::Graph& graph);

}  // namespace gcnkit::cli
