#pragma once

#include <map>
#include <optional>

#include "check/graph.h"
#include "emu/checks/proof/clean_lanes.h"
#include "emu/checks/unwritten/facts.h"
#include "emu/checks/unwritten/register_marks.h"

namespace gcnkit::emu::checks {

// What each instruction does to CleanLanes. A result is clean only if all that it may depend on is.
class LaneFlow {
 public:
  explicit LaneFlow(unsigned waveSize) : groups_(waveSize / 32) {}

  CleanLanes atEntry(const UnitSet& unset, bool allLanesActive);
  // The state that the rest work on.
  void use(CleanLanes& state) {
    state_ = &state;
    state.grow(properties_);
  }
  // Before paths join.
  void settle();

  bool isClean(const Touch& read);
  bool execIsClean() const;

  // For an instruction that is neither a memory access nor a branch. It takes EXEC to be clean.
  void compute(const isa::Instruction& instruction, const Facts& facts);
  void setResults(const Facts& facts, bool clean);
  // After compute(): the results are not clean, though what is known of their bits still holds.
  void spoilResults(const Facts& facts);
  void spill(const Facts& facts, u32 firstDword);
  // On one side of a branch that tests the lane mask in these registers. False if that side is never taken.
  bool assume(CleanLanes& state, unsigned first, bool isZero) const;

 private:
  // The scalar registers come first, and then three cells for values that have none.
  static constexpr Cell cellOf(unsigned scalarRegister) { return {2 + 2 * scalarRegister}; }
  static constexpr Cell execOf(unsigned group) { return cellOf(isa::kExec + group); }
  static constexpr Cell kSpareA{2 + 2 * isa::kScalarRegisters};
  static constexpr Cell kSpareB{kSpareA.clean + 2};
  static constexpr Cell kOldExec{kSpareB.clean + 2};
  static constexpr Property kFirstOfRows = kOldExec.clean + 2;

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

  bool stepLogic(const isa::Instruction& instruction);
  bool stepNamedLane(const isa::Instruction& instruction, const Facts& facts);
  bool stepSelect(const isa::Instruction& instruction, const Facts& facts);
  void moveRow(Row to, Row from);
  void spreadInLanes(const Facts& facts);
  void forgetLanes(Row row);

  unsigned groups_;  // of 32 lanes
  std::map<Row, RowProperties> rows_;
  Property properties_ = 0;
  CleanLanes* state_ = nullptr;
};

}  // namespace gcnkit::emu::checks
