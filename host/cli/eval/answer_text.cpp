#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "check/colour.h"
#include "check/json_text.h"
#include "cli/eval/answer.h"
#include "support/table.h"

namespace gcnkit::cli {
namespace {

using Column = Answer::Column;

// Nothing unless every lane's bit is known.
std::optional<std::uint64_t> wholeMask(const Column& column) {
  std::string bits;
  for (const std::string& cell : column.cells) bits.insert(0, cell);
  std::uint64_t mask = 0;
  return column.isMask && llvm::to_integer(bits, mask, 2) ? std::optional(mask) : std::nullopt;
}

Row rowOf(const Answer& answer, std::string label, const char* arrow, const auto& cellOf) {
  Row row{std::move(label)};
  std::ranges::transform(answer.given, std::back_inserter(row), cellOf);
  if (!answer.given.empty()) row.emplace_back(arrow);
  std::ranges::transform(answer.lanes, std::back_inserter(row), cellOf);
  return row;
}

// Neighbours that hold the same share a row.
std::string tableOf(const Answer& answer, const std::vector<CountRange>& lanes) {
  // The heading is as wide as any range, so that the columns stand in the same place for every snippet.
  std::vector<Row> rows{rowOf(answer, "lane ", "->", [](const Column& column) { return column.name; })};
  unsigned first = 0;
  unsigned next = 0;
  for (const CountRange& range : lanes) {
    for (unsigned lane = range.first; lane <= range.last && lane < answer.waveSize; next = ++lane) {
      Row row =
          rowOf(answer, std::to_string(lane), "", [&](const Column& column) { return column.cells[lane]; });
      if (lane == next && std::equal(row.begin() + 1, row.end(), rows.back().begin() + 1)) {
        rows.back().front() = fmt::format("{}-{}", first, lane);
      } else {
        first = lane;
        rows.push_back(std::move(row));
      }
    }
  }
  return formatTable(rows, 1);
}

}  // namespace

std::string renderText(const Answer& answer, const std::vector<CountRange>& lanes) {
  if (!answer.rejection.empty()) return answer.rejection;
  if (!answer.failure.empty()) return paint(stdout, Colour::Red, answer.failure);
  std::string text;
  if (answer.checkerError) text += paint(stdout, Colour::Red, "the checks found an error") + '\n';
  if (answer.mixesWaveSizes) text += "(waves of 32 have only the first 32 lanes)\n";
  if (!answer.unset.empty()) text += fmt::format("(not given, so 0: {})\n", llvm::join(answer.unset, ", "));
  for (const Column& column : answer.scalars)
    text += fmt::format("{} = {}\n", column.name, column.cells.front());
  for (const Column& column : answer.lanes) {
    if (const auto mask = wholeMask(column))
      text += fmt::format("{} = {:#0{}x}\n", column.name, *mask, 2 + answer.waveSize / 4);
  }
  if (!answer.lanes.empty()) return text + tableOf(answer, lanes);
  return answer.scalars.empty() ? text + "nothing changed\n" : text;
}

std::string renderJson(const Answer& answer, const std::string& device) {
  return jsonLine([&](llvm::json::OStream& json) {
    json.attributeArray("targets", [&] {
      for (const TargetId& target : answer.targets) json.value(target.text());
    });
    json.attribute("device", jsonText(device));
    json.attribute("rejection", jsonTextOrNull(answer.rejection));
    json.attribute("failure", jsonTextOrNull(answer.failure));
    json.attribute("checker_error", answer.checkerError);
    json.attribute("unset", answer.unset);
    json.attributeObject("scalars", [&] {
      for (const Column& column : answer.scalars) json.attribute(column.name, column.cells.front());
    });
    json.attributeObject("lanes", [&] {
      for (const Column& column : answer.lanes) json.attribute(column.name, column.cells);
    });
  });
}

}  // namespace gcnkit::cli
