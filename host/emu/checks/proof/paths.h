#pragma once

#include <functional>
#include <set>

#include "emu/checks/proof/lane_flow.h"

namespace gcnkit::emu::checks {

// A kernel, as the proofs see it.
struct Code {
  Code(const CodeObject& object, const Kernel& kernel, const Setting& setting, const check::Graph& graph);

  // What a memory instruction is sure to reach.
  struct Place {
    std::optional<u32> spill;  // the first dword of scratch, if it moves whole registers there or back
    bool arguments = false;
  };
  const Place& placeOf(const check::Node& node) const { return places[graph.indexOf(node)]; }

  const KernelDescriptor& descriptor;
  const check::Graph& graph;
  check::Facts<Facts> facts;
  std::vector<Place> places;
};

// The bits of the MODE register that the instruction may change.
u32 modeBitsSetBy(const isa::Instruction& instruction);

// Takes CleanLanes along every path, until nothing changes.
class Paths {
 public:
  // It applies the node to the flow, and returns false to give up. What is known only shrinks from one visit
  // to the next, so nothing later could make up for that.
  using Step = std::function<bool(LaneFlow&, const check::Node&)>;

  Paths(const Code& code, Step step);

  // False if it gave up, or would take longer than the guards.
  bool follow(const UnitSet& unset, bool allLanesActive);
  // For a step that has changed its mind about a block.
  void revisit(u32 block) { changed_.insert(block); }

 private:
  std::vector<std::pair<CleanLanes, u32>> run(CleanLanes state, u32 index);
  void pass(const CleanLanes& state, u32 index);
  void enter(const CleanLanes& state, u32 index);

  const check::Graph& graph_;
  Step step_;
  LaneFlow flow_;
  std::vector<std::optional<CleanLanes>> before_;
  std::set<u32> changed_;
  // Both count the words of CleanLanes.
  i64 workLeft_;
  i64 roomLeft_;
  bool failed_ = false;
};

}  // namespace gcnkit::emu::checks
