#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <numeric>

#include "check/colour.h"
#include "check/json_text.h"
#include "cli/eval/answer.h"

namespace gcnkit::cli {
namespace {

using Column = Answer::Column;
using Row = std::vector<std::string>;

// Nothing unless every lane's bit is known.
std::optional<std::uint64_t> wholeMask(const Column& column) {
  std::string bits;
  for (const std::string& cell : column.cells) bits.insert(0, cell);
  std::uint64_t mask = 0;
  return column.isMask && llvm::to_integer(bits, mask, 2) ? std::optional(mask) : std::nullopt;
}

Row rowOf(const Answer& answer, const char* arrow, const auto& cellOf) {
  Row row;
  std::ranges::transform(answer.given, std::back_inserter(row), cellOf);
  if (!row.empty()) row.emplace_back(arrow);
  std::ranges::transform(answer.lanes, std::back_inserter(row), cellOf);
  return row;
}

// Neighbours that hold the same share a row.
std::string tableOf(const Answer& answer, std::vector<unsigned> lanes) {
  if (lanes.empty()) {
    lanes.resize(answer.waveSize);
    std::iota(lanes.begin(), lanes.end(), 0);
  }
  std::vector<std::pair<std::string, Row>> rows{
      {"lane", rowOf(answer, "->", [](const Column& column) { return column.name; })}};
  unsigned first = 0;
  unsigned last = 0;
  for (const unsigned lane : lanes) {
    if (lane >= answer.waveSize) continue;
    Row row = rowOf(answer, "", [&](const Column& column) { return column.cells[lane]; });
    if (lane == last + 1 && row == rows.back().second) {
      rows.back().first = fmt::format("{}-{}", first, lane);
    } else {
      rows.emplace_back(std::to_string(first = lane), std::move(row));
    }
    last = lane;
  }
  std::vector<std::size_t> widths(rows.front().second.size());
  for (const auto& [label, row] : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  std::string text;
  for (const auto& [label, row] : rows) {
    text += fmt::format("{:<5}", label);
    for (std::size_t at = 0; at < row.size(); ++at) text += fmt::format("  {:>{}}", row[at], widths[at]);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string renderText(const Answer& answer, const std::vector<unsigned>& lanes) {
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
  const auto unlessEmpty = [](const std::string& text) { return text.empty() ? nullptr : jsonText(text); };
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream);
  json.object([&] {
    json.attributeArray("targets", [&] {
      for (const TargetId& target : answer.targets) json.value(target.text());
    });
    json.attribute("device", jsonText(device));
    json.attribute("rejection", unlessEmpty(answer.rejection));
    json.attribute("failure", unlessEmpty(answer.failure));
    json.attribute("checker_error", answer.checkerError);
    json.attribute("unset", answer.unset);
    json.attributeObject("scalars", [&] {
      for (const Column& column : answer.scalars) json.attribute(column.name, column.cells.front());
    });
    json.attributeObject("lanes", [&] {
      for (const Column& column : answer.lanes) json.attribute(column.name, column.cells);
    });
  });
  return text + '\n';
}

}  // namespace gcnkit::cli
