#include "emu/checks/proof/lane_flow.h"

#include <algorithm>

namespace gcnkit::emu::checks {
namespace {

using isa::Purpose;
using Known = CleanLanes::Known;

// The halves of a 64-bit value.
constexpr unsigned kLevels = 4;

bool isPlain(const isa::Instruction& instruction) {
  return instruction.modifiers.empty() && std::ranges::none_of(instruction.operands, [](const auto& operand) {
           return operand.negate || operand.absolute || operand.half != isa::Half::Whole;
         });
}

// The register that a plain move copies.
const Touch* movedVector(const isa::Instruction& instruction, const Facts& facts) {
  if (facts.spread != Spread::Moved || !isPlain(instruction)) return nullptr;
  const auto source = std::ranges::find(facts.reads, Purpose::Source, &Touch::purpose);
  return source != facts.reads.end() && !source->isScalar() && source->count == 1 ? &*source : nullptr;
}

}  // namespace

LaneFlow::RowProperties& LaneFlow::propertiesOf(Row row) {
  const auto [entry, added] = rows_.try_emplace(row, properties_);
  if (added) state_->grow(properties_ += 2 * groups_);
  return entry->second;
}

Cell LaneFlow::lanesOf(Row row) {
  constexpr Property kSize = CleanLanes::kLaneProperties;
  std::optional<Cell>& lanes = propertiesOf(row).lanes;
  if (!lanes) {
    lanes = Cell{(properties_ + kSize - 1) / kSize * kSize};
    state_->grow(properties_ = lanes->clean + kSize);
  }
  return *lanes;
}

void LaneFlow::forgetLanes(Row row) {
  if (const std::optional<Cell> lanes = propertiesOf(row).lanes) state_->forgetLanes(*lanes);
}

CleanLanes LaneFlow::atEntry(const UnitSet& unset, bool allLanesActive) {
  CleanLanes state;
  state_ = &state;
  state.grow(properties_ = kFirstOfRows);
  const auto isSet = [&](unsigned index) {
    return (unset[unitOf(index) / 64] >> unitOf(index) % 64 & 1) == 0;
  };
  for (unsigned index = 0; index < isa::kScalarRegisters; ++index)
    state.setUnknown(cellOf(index), isSet(index));
  constexpr unsigned kIdRegisters = 3;
  for (Row row = isa::kFirstVgpr; row < isa::kFirstVgpr + kIdRegisters; ++row) {
    const Property first = propertiesOf(row).first;
    for (unsigned part = 0; part < 2 * groups_; ++part)
      state.update([&](Known& known) { known.set(first + part, isSet(row)); });
  }
  for (unsigned group = 0; group < groups_; ++group) {
    if (allLanesActive) state.setConstant(execOf(group), ~0U);
    state.within(execOf(group));
  }
  state_ = nullptr;
  return state;
}

bool LaneFlow::allLanesAreActive() const {
  return state_->everywhere()[execOf(0).ones()] && state_->everywhere()[execOf(groups_ - 1).ones()];
}

bool LaneFlow::isClean(const Touch& read) {
  for (unsigned index = read.first; index < read.end(); ++index) {
    if (read.isScalar() && !state_->everywhere()[cellOf(index).clean]) return false;
    for (unsigned part = 0; !read.isScalar() && part < 2 * groups_; ++part) {
      const Property clean = cleanOf(index, part / 2, part % 2);
      const bool active = read.lanes == Touch::Lanes::Active;
      if ((read.halves >> part % 2 & 1) != 0 &&
          !(active ? state_->within(execOf(part / 2)) : state_->everywhere())[clean])
        return false;
    }
  }
  return true;
}

// A select can give the idle lanes of a register a value, before a scan over all lanes.
bool LaneFlow::stepSelect(const isa::Instruction& instruction, const Facts& facts) {
  const auto mask = std::ranges::find(facts.reads, Purpose::Mask, &Touch::purpose);
  if (instruction.mnemonic != "v_cndmask_b32" || instruction.second || !isPlain(instruction) ||
      mask == facts.reads.end())
    return false;
  const isa::Operand& chosen = instruction.operands[2];
  if (chosen.kind != isa::OperandKind::Vgpr || chosen.overlaps(instruction.operands[1])) return false;
  const auto isCleanWhereUsed = [&](const Touch& read) {
    if (isClean(read)) return true;
    bool clean = read.first == isa::kFirstVgpr + chosen.index;
    for (unsigned part = 0; clean && part < 2 * groups_; ++part) {
      const Property source = cleanOf(read.first, part / 2, part % 2);
      clean = state_->within(cellOf(mask->first + part / 2))[source];
    }
    return clean;
  };
  setResults(facts, std::ranges::all_of(facts.reads, isCleanWhereUsed));
  return true;
}

void LaneFlow::moveRow(Row to, Row from) {
  for (unsigned part = 0; part < 2 * groups_; ++part) {
    const Property result = cleanOf(to, part / 2, part % 2);
    const Property source = cleanOf(from, part / 2, part % 2);
    const Cell exec = execOf(part / 2);
    const bool clean = state_->within(exec)[source];
    state_->update([=](Known& known) {
      known.set(result, (clean || known[source]) && (known[result] || known[exec.ones()]));
    });
  }
  const std::optional<Cell> lanes = propertiesOf(from).lanes;
  if (!lanes || !allLanesAreActive()) return forgetLanes(to);
  state_->copyLanes(lanesOf(to), *lanes);
}

// Each half of a result, counted from the lowest, is as clean as the halves of the sources that it depends
// on.
void LaneFlow::spreadInLanes(const Facts& facts) {
  const auto dependents = [&](unsigned half) {
    const unsigned own = 1U << std::min(half, kLevels - 1);
    return facts.spread == Spread::Moved ? own : facts.spread == Spread::Upward ? -own : ~0U;
  };
  struct Part {
    Property clean;
    unsigned levels;
    bool keepsInactive = true;
  };
  for (unsigned group = 0; group < groups_; ++group) {
    const Cell exec = execOf(group);
    std::vector<Part> sources;
    std::vector<Part> results;
    unsigned marked = 0;  // in all lanes
    const auto addHalves = [&](std::vector<Part>& parts, const Touch& touch, auto levelsOf) {
      for (unsigned half = 0; half < 2U * touch.count; ++half) {
        if ((touch.halves >> half % 2 & 1) != 0)
          parts.push_back({cleanOf(touch.first + half / 2, group, half % 2), levelsOf(half)});
      }
    };
    for (const Touch& read : facts.reads) {
      if (!read.isScalar()) {
        addHalves(sources, read, dependents);
      } else if (read.purpose == Purpose::Mask) {
        sources.push_back({cellOf(read.first + group).clean, ~0U});
      } else {
        for (unsigned dword = 0; dword < read.count; ++dword) {
          if (!state_->everywhere()[cellOf(read.first + dword).clean])
            marked |= dependents(2 * dword) | dependents(2 * dword + 1);
        }
      }
    }
    for (const Touch& write : facts.writes) {
      if (write.isScalar()) {
        results.push_back({cellOf(write.first + group).clean, ~0U, false});
      } else {
        addHalves(results, write, [](unsigned half) { return 1U << std::min(half, kLevels - 1); });
      }
    }

    const auto markedLevels = [&](const Known& known) {
      unsigned levels = marked;
      for (const Part& source : sources) levels |= known[source.clean] ? 0 : source.levels;
      return levels;
    };
    const unsigned markedInActive = markedLevels(state_->within(exec));
    state_->update([&](Known& known) {
      const unsigned levels = markedInActive == 0 ? 0 : markedInActive & markedLevels(known);
      for (const Part& result : results) {
        known.set(result.clean, (levels & result.levels) == 0 &&
                                    (!result.keepsInactive || known[result.clean] || known[exec.ones()]));
      }
    });
  }
  for (const Touch& write : facts.writes) {
    for (unsigned dword = 0; dword < write.count; ++dword) {
      if (!write.isScalar()) forgetLanes(write.first + dword);
      if (write.isScalar()) state_->setSubset(cellOf(write.first + dword), execOf(dword));
    }
  }
}

void LaneFlow::setResults(const Facts& facts, bool clean) {
  for (const Touch& write : facts.writes) {
    for (unsigned index = write.first; !write.isScalar() && index < write.end(); ++index) {
      for (unsigned part = 0; part < 2 * groups_; ++part) {
        if ((write.halves >> part % 2 & 1) == 0) continue;
        const Property result = cleanOf(index, part / 2, part % 2);
        const Property active = execOf(part / 2).ones();
        const bool all = write.lanes == Touch::Lanes::All;
        state_->update(
            [=](Known& known) { known.set(result, clean && (all || known[result] || known[active])); });
      }
      forgetLanes(index);
    }
  }
  for (const Touch& write : facts.writes) {
    for (unsigned dword = 0; write.isScalar() && dword < write.count; ++dword) {
      const Cell cell = cellOf(write.first + dword);
      if (!facts.effects.has(isa::Trait::Compare)) {
        state_->setUnknown(cell, clean);
        continue;
      }
      state_->setSubset(cell, execOf(dword));
      state_->update([=](Known& known) { known.set(cell.clean, clean); });
    }
  }
}

void LaneFlow::spoilResults(const Facts& facts) {
  for (const Touch& write : facts.writes) {
    for (unsigned index = write.first; index < write.end(); ++index) {
      const Property first = write.isScalar() ? cellOf(index).clean : propertiesOf(index).first;
      for (unsigned part = 0; part < (write.isScalar() ? 1 : 2 * groups_); ++part)
        state_->update([=](Known& known) { known.set(first + part, false); });
      if (!write.isScalar()) forgetLanes(index);
    }
  }
}

void LaneFlow::spill(const Facts& facts, u32 firstDword) {
  const bool loads = !facts.writes.empty();
  const Touch& data =
      loads ? facts.writes.front() : *std::ranges::find(facts.reads, Purpose::Data, &Touch::purpose);
  for (unsigned dword = 0; dword < data.count; ++dword) {
    const Row inScratch = isa::kRegisters + firstDword + dword;
    loads ? moveRow(data.first + dword, inScratch) : moveRow(inScratch, data.first + dword);
  }
}

void LaneFlow::compute(const isa::Instruction& instruction, const Facts& facts) {
  const isa::Effects& effects = facts.effects;
  if (const Touch* moved = movedVector(instruction, facts)) {
    moveRow(facts.writes.front().first, moved->first);
  } else if (effects.pipe == isa::Pipe::VectorAlu && facts.spread != Spread::Probed) {
    spreadInLanes(facts);
  } else if (!(effects.pipe == isa::Pipe::ScalarAlu
                   ? stepLogic(instruction)
                   : stepNamedLane(instruction, facts) || stepSelect(instruction, facts))) {
    setResults(facts, std::ranges::all_of(facts.reads, [&](const Touch& read) { return isClean(read); }));
  }
}

void LaneFlow::settle() {
  state_->settle();
  // A join keeps only the masks that all paths have.
  for (unsigned group = 0; group < groups_; ++group) state_->within(execOf(group));
}

bool LaneFlow::execIsClean() const {
  return state_->everywhere()[execOf(0).clean] && state_->everywhere()[execOf(groups_ - 1).clean];
}

}  // namespace gcnkit::emu::checks
