#pragma once

#include <map>
#include <optional>

#include "check/graph.h"
#include "emu/checks/proof/clean_lanes.h"
#include "emu/checks/unwritten/facts.h"
#include "emu/checks/unwritten/register_marks.h"

namespace gcnkit::emu::checks {

// What each instruction does to CleanLanes. It finds marks wherever the guards might, and in more places.
class MarkFlow {
 public:
  explicit MarkFlow(unsigned waveSize) : groups_(waveSize / 32) {}

  CleanLanes atEntry(const UnitSet& unset, bool allLanesActive);
  // False if a mark may reach memory, an address, a branch or EXEC. What is loaded counts as clean. The
  // exception is a spill, which is given as the dword of scratch that it starts at.
  bool step(CleanLanes& state, const check::Node& node, const Facts& facts, std::optional<u32> spill);
  // On one side of a branch that tests the lane mask in these registers. False if that side is never taken.
  bool assume(CleanLanes& state, unsigned first, bool isZero) const;

 private:
  // Vector registers have their own numbers, and the dwords of scratch follow.
  using Row = u32;
  struct RowProperties {
    Property first;  // that each half is clean: in the first 32 lanes, and then in any others
    std::optional<Cell> lanes;
  };

  RowProperties& propertiesOf(Row row);
  Property cleanOf(Row row, unsigned group, unsigned half) {
    return propertiesOf(row).first + 2 * group + half;
  }
  Cell lanesOf(Row row);
  Cell sourceOf(const isa::Operand& operand, unsigned dword, unsigned dwords, Cell spare);
  bool allLanesAreActive() const;
  bool isClean(const Touch& read);

  bool stepLogic(const isa::Instruction& instruction);
  bool stepNamedLane(const isa::Instruction& instruction, const Facts& facts);
  void moveRow(Row to, Row from);
  void spreadInLanes(const Facts& facts);
  void setResults(const Facts& facts, bool clean);
  void forgetLanes(Row row);
  bool stepMemory(const Facts& facts, std::optional<u32> spill);

  unsigned groups_;  // of 32 lanes
  std::map<Row, RowProperties> rows_;
  Property properties_ = 0;
  CleanLanes* state_ = nullptr;  // during a step
};

}  // namespace gcnkit::emu::checks
