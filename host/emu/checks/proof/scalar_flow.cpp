#include <algorithm>
#include <unordered_map>

#include "emu/checks/proof/lane_flow.h"

// How LaneFlow follows lane masks: through scalar logic, spills and branches.
namespace gcnkit::emu::checks {

using Known = CleanLanes::Known;
using Logic = CleanLanes::Logic;

Cell LaneFlow::sourceOf(const isa::Operand& operand, unsigned dword, unsigned dwords, Cell spare) {
  if (operand.kind == isa::OperandKind::Sgpr) return cellOf(operand.index + dword);
  if (operand.isConstant()) {
    state_->setConstant(spare, operand.constantBits(dwords == 2 ? kBits64 : kBits32) >> 32 * dword);
  } else {
    state_->setUnknown(spare, operand.symbol != "src_vccz" && operand.symbol != "src_execz");
  }
  return spare;
}

// The scalar moves and logic that lane masks are made with.
bool LaneFlow::stepLogic(const isa::Instruction& instruction) {
  static const std::unordered_map<std::string_view, Logic> kLogic = {
      {"s_and", Logic::And},      {"s_or", Logic::Or},      {"s_xor", Logic::Xor},
      {"s_andn2", Logic::AndNot}, {"s_orn2", Logic::OrNot}, {"s_and_not1", Logic::AndNot},
      {"s_or_not1", Logic::OrNot}};
  std::string_view name = instruction.mnemonic;
  const auto strip = [&](std::string_view suffix) {
    const bool found = name.ends_with(suffix);
    if (found) name.remove_suffix(suffix.size());
    return found;
  };
  const unsigned dwords = strip("_b64") ? 2 : strip("_b32") ? 1 : 0;
  const bool savesExec = strip("_saveexec");
  const auto logic = kLogic.find(name);
  const std::vector<isa::Operand>& operands = instruction.operands;
  if (dwords == 0 || (logic == kLogic.end() && name != "s_mov") || operands[0].kind != isa::OperandKind::Sgpr)
    return false;

  bool clean = true;
  for (unsigned dword = 0; dword < dwords; ++dword) {
    state_->within(execOf(dword));  // so that what is made from EXEC is a mask too
    const Cell named = cellOf(operands[0].index + dword);
    const Cell to = savesExec ? execOf(dword) : named;
    const Cell a = sourceOf(operands[1], dword, dwords, kSpareA);
    if (logic == kLogic.end()) {
      state_->copy(to, a);
      continue;
    }
    if (savesExec) state_->copy(kOldExec, to);
    const Cell b = savesExec ? to : sourceOf(operands[2], dword, dwords, kSpareB);
    if (const Cell other = a == to ? b : a; to == execOf(dword) && (a == to || b == to) &&
                                            logic->second == Logic::Or && state_->within(to)[other.ones()]) {
      state_->copy(to, other);  // the end of an `if`, whichever lanes took it
    } else {
      state_->combine(to, logic->second, a, b);
    }
    clean &= state_->everywhere()[to.clean];
    if (savesExec) state_->copy(named, kOldExec);
  }
  if (logic != kLogic.end()) state_->setUnknown(cellOf(isa::kScc), clean);
  return true;
}

// Compilers keep spilled SGPRs in single lanes.
bool LaneFlow::stepNamedLane(const isa::Instruction& instruction, const Facts& facts) {
  const auto read = std::ranges::find(facts.reads, Touch::Lanes::One, &Touch::lanes);
  if (facts.writes.size() != 1) return false;
  const Touch& write = facts.writes.front();
  if (read != facts.reads.end()) {
    const Cell to = cellOf(write.first);
    const bool clean = isClean(*read);
    state_->copy(to, {lanesOf(read->first).clean + 2 * read->lane});
    if (clean) state_->update([=](Known& known) { known.set(to.clean, true); });
    return true;
  }
  if (write.lanes != Touch::Lanes::One) return false;
  const Cell lanes = lanesOf(write.first);
  const Cell from = sourceOf(instruction.operands[1], 0, 1, kSpareA);
  state_->copy({lanes.clean + 2 * write.lane}, from);
  if (state_->everywhere()[from.clean]) return true;
  const Property low = cleanOf(write.first, write.lane / 32, 0);
  state_->update([=](Known& known) {
    known.set(low, false);
    known.set(low + 1, false);
  });
  return true;
}

bool LaneFlow::assume(CleanLanes& state, unsigned first, bool isZero) const {
  bool mayBeSet = false;
  for (unsigned group = 0; group < groups_; ++group) {
    const Cell tested = cellOf(first + group);
    mayBeSet |= !state.isZero(tested);
    if (!isZero) continue;
    if (state.everywhere()[tested.ones()]) return false;
    if (state.within(execOf(group))[tested.ones()]) state.assumeZero(execOf(group));
    state.assumeZero(tested);
  }
  return isZero || mayBeSet;
}

}  // namespace gcnkit::emu::checks
