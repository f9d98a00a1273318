#include "emu/observers/trace_record.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "check/diagnostic.h"
#include "check/json_text.h"

namespace gcnkit::emu {
namespace {

constexpr std::size_t kColumns = 8;

std::string format(u64 value, bool isFloat) {
  const auto real = bitCast<f32>(static_cast<u32>(value));
  return isFloat && !std::isnan(real) ? fmt::format("{:#}", real) : fmt::format("{:#x}", value);
}

std::string listed(std::span<const u64> values, bool areFloats) {
  std::string text;
  for (const u64 value : values) text += ' ' + format(value, areFloats);
  return text;
}

bool hasEqualSteps(std::span<const u64> values) {
  const u64 step = values[1] - values[0];
  return std::ranges::adjacent_find(values, [=](u64 a, u64 b) { return b - a != step; }) == values.end();
}

// Of neighbouring lanes, from `first` on.
std::string renderRun(const TraceRecord::Values& result, std::size_t first, std::span<const u64> values) {
  const auto row = [&](std::size_t from, std::size_t count, const std::string& text) {
    const std::string lanes =
        count == 1 ? fmt::format("lane {}", from) : fmt::format("lanes {}-{}", from, from + count - 1);
    return fmt::format("    {} ({}) ={}\n", result.name, lanes, text);
  };
  if (values.size() > 1 && hasEqualSteps(values)) {
    if (values[0] == values[1]) return row(first, values.size(), listed(values.first(1), result.areFloats));
    if (values.size() > kColumns && !result.areFloats)
      return row(first, values.size(),
                 listed(values.first(3), false) + " ..." + listed(values.last(1), false));
  }
  std::string text;
  for (std::size_t at = 0; at < values.size(); at += kColumns) {
    const std::size_t count = std::min(kColumns, values.size() - at);
    text += row(first + at, count, listed(values.subspan(at, count), result.areFloats));
  }
  return text;
}

}  // namespace

std::string renderText(const TraceRecord& record) {
  std::string text =
      fmt::format("  {}: {}  ; exec {:#x}\n", describe(*record.place), record.instruction->text, record.exec);
  for (const TraceRecord::Values& result : record.results) {
    std::span<const u64> values = result.values;
    if (result.lanes == 0) text += fmt::format("    {} ={}\n", result.name, listed(values, result.areFloats));
    for (u64 lanes = result.lanes; lanes != 0; lanes &= lanes + (lanes & -lanes)) {
      const int first = std::countr_zero(lanes);
      const int count = std::countr_one(lanes >> first);
      text += renderRun(result, first, values.first(count));
      values = values.subspan(count);
    }
  }
  return text;
}

std::string renderJson(const TraceRecord& record) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream);
  json.object([&] {
    json.attribute("instruction", record.instruction->text);
    writePlace(json, *record.place);
    json.attribute("kernel", jsonText(record.kernel));
    json.attribute("group", llvm::json::Array(record.group));
    json.attribute("wave", record.wave);
    json.attribute("exec", fmt::format("{:#x}", record.exec));  // most readers of JSON round 64 bits
    json.attributeArray("results", [&] {
      for (const TraceRecord::Values& result : record.results) {
        llvm::json::Array lanes;
        for (u64 rest = result.lanes; rest != 0; rest &= rest - 1) lanes.push_back(std::countr_zero(rest));
        json.value(llvm::json::Object{{"name", jsonText(result.name)},
                                      {"lanes", std::move(lanes)},
                                      {"values", llvm::json::Array(result.values)}});
      }
    });
  });
  return text + '\n';
}

}  // namespace gcnkit::emu
