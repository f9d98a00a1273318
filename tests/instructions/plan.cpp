#include "instructions/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "target/input_error.h"

namespace gcnkit::cases {
namespace {

// Mixed within every quad, with lane 0 off and the halves unlike.
constexpr std::string_view kPartialExec = "0x5c3a96e16b9d27a6";
constexpr unsigned kLdsGranule = 1024;  // one dword for each lane of the largest workgroup

bool isResult(const Assignment& assignment) { return assignment.role != Role::In; }

void addLaunches(Case& testCase, const Launch& common, const Table& table) {
  const bool ofLanes =
      std::ranges::all_of(table, [](const Assignment& column) { return column.place.perLane; });
  const auto setsExec = [](const Assignment& assignment) { return assignment.place.isExec(); };
  const bool lanesAreIndependent = ofLanes && std::ranges::none_of(common, isResult) &&
                                   std::ranges::none_of(common, setsExec) &&
                                   std::ranges::none_of(table, setsExec);
  const std::size_t rows = table.front().cells.size();
  const std::size_t step = ofLanes ? testCase.dialect.waveSize : 1;
  for (std::size_t row = 0; row < rows; row += step) {
    Launch launch = common;
    for (const Assignment& column : table) {
      const auto cells = std::span(column.cells).subspan(row, std::min(step, rows - row));
      launch.push_back({column.role, column.place, {cells.begin(), cells.end()}});
    }
    testCase.launches.push_back(launch);
    if (!lanesAreIndependent) continue;
    launch.push_back({Role::In, Place::parse("exec", testCase.dialect), {{0, {std::string(kPartialExec)}}}});
    testCase.launches.push_back(std::move(launch));
  }
}

void makeRoom(Case& testCase, const Assignment& assignment, std::set<Register>& registers) {
  const Place& place = assignment.place;
  if (place.isMemory()) {
    const std::uint64_t bits = std::uint64_t{assignment.cellsInMemory(testCase.workItems())} *
                               assignment.elementsPerCell() * place.type.value_or(Type{}).bits;
    const std::uint64_t end = place.first + (bits + 7) / 8;
    if (end > kMaxMemoryBytes)
      throw InputError(fmt::format("{} ends past {} bytes", place.text, kMaxMemoryBytes));
    unsigned& size = place.space == Space::Lds ? testCase.ldsBytes : testCase.bufferBytes;
    size = std::max<unsigned>(size, end);
    return;
  }
  for (unsigned index = place.first; index < place.first + place.count; ++index) {
    registers.insert({place.space, index});
    if (isResult(assignment)) testCase.results.insert({place.space, index});
    if (place.space == Space::Scratch) testCase.scratchBytes = std::max(testCase.scratchBytes, index * 4 + 4);
  }
}

}  // namespace

void planLaunches(Case& testCase, const Launch& common, const std::vector<Table>& tables) {
  if (tables.empty()) testCase.launches.push_back(common);
  for (const Table& table : tables) {
    if (table.front().cells.empty()) throw InputError("a table has no rows");
    addLaunches(testCase, common, table);
  }

  std::set<Register> registers{{Space::Sgpr, kExec}, {Space::Sgpr, kExec + 1}};
  for (const Launch& launch : testCase.launches) {
    if (testCase.refusal.empty() && std::ranges::none_of(launch, isResult)) {
      throw InputError("the case checks nothing");
    }
    for (const Assignment& assignment : launch) makeRoom(testCase, assignment, registers);
  }
  testCase.record.assign(registers.begin(), registers.end());
  testCase.ldsBytes = (testCase.ldsBytes + kLdsGranule - 1) / kLdsGranule * kLdsGranule;
}

}  // namespace gcnkit::cases
