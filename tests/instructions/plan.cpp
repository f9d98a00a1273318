#include "instructions/plan.h"

#include <algorithm>

#include "target/input_error.h"

namespace gcnkit::cases {
namespace {

// Mixed within every quad, with lane 0 off and the halves unlike.
constexpr std::string_view kPartialExec = "0x5c3a96e16b9d27a6";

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

}  // namespace

void planLaunches(Case& testCase, const Launch& common, const std::vector<Table>& tables) {
  if (tables.empty()) testCase.launches.push_back(common);
  for (const Table& table : tables) {
    if (table.front().cells.empty()) throw InputError("a table has no rows");
    addLaunches(testCase, common, table);
  }

  for (const Launch& launch : testCase.launches) {
    if (testCase.refusal.empty() && std::ranges::none_of(launch, isResult)) {
      throw InputError("the case checks nothing");
    }
    testCase.makeRoom(launch);
  }
}

}  // namespace gcnkit::cases
