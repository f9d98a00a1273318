#include "snippet/snippet.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::snippet {
namespace {

constexpr unsigned kLdsGranule = 1024;  // one dword for each lane of the largest workgroup

struct ModeKey {
  std::string_view keys;
  std::string_view directive;
  std::string_view values;  // in the order of their encodings
};

constexpr auto kModeKeys = std::to_array<ModeKey>({
    {"round round32", "float_round_mode_32", "nearest up down zero"},
    {"round round64", "float_round_mode_16_64", "nearest up down zero"},
    {"denorm denorm32", "float_denorm_mode_32", "flush flush_out flush_in keep"},
    {"denorm denorm64", "float_denorm_mode_16_64", "flush flush_out flush_in keep"},
    {"ieee", "ieee_mode", "0 1"},
    {"dx10_clamp", "dx10_clamp", "0 1"},
    {"fp16_overflow", "fp16_overflow", "0 1"},
});

void makeRoomFor(Snippet& snippet, const Assignment& assignment, std::set<Register>& registers) {
  const Place& place = assignment.place;
  if (place.isMemory()) {
    const std::uint64_t bits = std::uint64_t{assignment.cellsInMemory(snippet.workItems())} *
                               assignment.elementsPerCell() * place.type.value_or(Type{}).bits;
    const std::uint64_t end = place.first + (bits + 7) / 8;
    if (end > kMaxMemoryBytes)
      throw InputError(fmt::format("{} ends past {} bytes", place.text, kMaxMemoryBytes));
    unsigned& size = place.space == Space::Lds ? snippet.ldsBytes : snippet.bufferBytes;
    size = std::max<unsigned>(size, end);
    return;
  }
  for (unsigned index = place.first; index < place.first + place.count; ++index) {
    registers.insert({place.space, index});
    if (assignment.role != Role::In) snippet.results.insert({place.space, index});
    if (place.space == Space::Scratch) snippet.scratchBytes = std::max(snippet.scratchBytes, index * 4 + 4);
  }
}

}  // namespace

Assignment Assignment::make(Role role, Place place, std::vector<Cell> cells) {
  const std::size_t given = cells.size();
  if (place.laneMask) place.perLane = given > 1 || (given == 1 && mentions(cells[0].elements[0], "lane"));
  const std::size_t room = place.perLane       ? 64
                           : !place.isMemory() ? 1
                           : place.count       ? place.count
                                               : kMaxMemoryBytes;
  if (given == 0 || given > room) {
    throw InputError(fmt::format("{} values are given, and {} takes 1 to {}", given, place.text, room));
  }
  return {role, std::move(place), std::move(cells)};
}

unsigned Assignment::elementsPerCell() const {
  std::size_t most = 0;
  for (const Cell& cell : cells) most = std::max(most, cell.elements.size());
  return most;
}

unsigned Assignment::cellsInMemory(unsigned workItems) const {
  return place.perLane ? workItems : place.count ? place.count : cells.size();
}

unsigned Snippet::offsetOf(Register reg) const {
  return 4 * (std::lower_bound(record.begin(), record.end(), reg) - record.begin());
}

Snippet::Snippet(const Dialect& dialect) : dialect(dialect) { setMode("denorm=keep"); }

void Snippet::setMode(std::string_view setting) {
  const auto [key, value] = divideAt(setting, "=");
  bool known = false;
  for (const ModeKey& mode : kModeKeys) {
    if (!indexOfWord(mode.keys, key)) continue;
    const auto encoding = indexOfWord(mode.values, value);
    if (!encoding) throw InputError(fmt::format("{} is one of: {}", key, mode.values));
    modes[std::string(mode.directive)] = *encoding;
    known = true;
  }
  if (!known) throw InputError(fmt::format("'{}' is not a mode", key));
}

void Snippet::makeRoom(const Launch& launch) {
  std::set<Register> registers{{Space::Sgpr, kExec}, {Space::Sgpr, kExec + 1}};
  registers.insert(record.begin(), record.end());
  for (const Assignment& assignment : launch) makeRoomFor(*this, assignment, registers);
  record.assign(registers.begin(), registers.end());
  ldsBytes = (ldsBytes + kLdsGranule - 1) / kLdsGranule * kLdsGranule;
}

}  // namespace gcnkit::snippet
