#include "cli/launch/run_report.h"

#include <fmt/core.h>

#include <cmath>

#include "check/colour.h"
#include "check/json_text.h"

namespace gcnkit::cli {
namespace {

using Comparison = TargetReport::Comparison;

std::string describe(const Comparison& comparison, std::string_view other) {
  const auto& [slice, with, differences] = comparison;
  if (differences.count == 0)
    return fmt::format("{} {} {}\n", slice.text, paint(stdout, Colour::Green, "matches"), with);
  std::string text = fmt::format("{} {} from {} in {} of {} values:\n", slice.text,
                                 paint(stdout, Colour::Red, "differs"), with, differences.count, slice.count);
  for (const Differences::Element& element : differences.first) {
    text += fmt::format("  {} = {}, {} {}\n", element.name, element.actual, other, element.expected);
    if (!element.origin.empty()) text += fmt::format("    {}\n", element.origin);
  }
  return text;
}

void writeComparisons(llvm::json::OStream& json, llvm::StringRef key,
                      const std::vector<Comparison>& comparisons) {
  json.attributeArray(key, [&] {
    for (const Comparison& comparison : comparisons) {
      json.object([&] {
        json.attribute("buffer", jsonText(comparison.slice.text));
        json.attribute("with", jsonText(comparison.with));
        json.attribute("values", comparison.slice.count);
        json.attribute("different", comparison.differences.count);
        json.attributeArray("first", [&] {
          for (const Differences::Element& element : comparison.differences.first)
            json.value(llvm::json::Object{{"index", element.index},
                                          {"actual", element.actual},
                                          {"expected", element.expected},
                                          {"origin", jsonTextOrNull(element.origin)}});
        });
      });
    }
  });
}

void writeValues(llvm::json::OStream& json, const Slice& slice, const NpyArray& buffer, bool bits) {
  const ValueType type = bits ? ValueType{ValueType::Kind::Unsigned, buffer.type.bytes} : buffer.type;
  json.attribute("buffer", jsonText(slice.text));
  json.attribute("type", buffer.type.name());
  json.attributeArray("values", [&] {
    for (std::size_t index = slice.first; index < slice.first + slice.count; ++index) {
      const std::uint64_t value = type.bitsAt(buffer.at(index));
      const bool isNumber = type.kind != ValueType::Kind::Float || std::isfinite(type.real(value));
      isNumber ? json.rawValue(type.digits(value)) : json.value(type.digits(value));
    }
  });
}

}  // namespace

std::string renderText(const TargetReport& report, const OutputPlan& plan) {
  if (!report.unmetNeeds.empty()) return "skipped: " + report.unmetNeeds;
  if (!report.built) return paint(stdout, Colour::Red, "does not build") + '\n';
  const LaunchResult& result = report.result;
  std::string text = result.printed;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  if (!result.failure.empty()) return text + result.failure;
  if (result.checkerError) text += paint(stdout, Colour::Red, "the checks found an error") + '\n';
  for (const Slice& slice : report.shown)
    text += formatSlice(slice, result.buffers[slice.argument], plan.hex, plan.prints.empty());
  for (const Differences::Element& element : report.origins)
    text += fmt::format("{} = {}, {}\n", element.name, element.actual, element.origin);
  for (const Comparison& comparison : report.expectations) text += describe(comparison, "expected");
  for (const Comparison& comparison : report.disagreements) text += describe(comparison, "and there");
  return text.empty() && plan.saves.empty() ? "no buffer changed\n" : text;
}

std::string renderJson(const TargetReport& report, const Launch& launch, const OutputPlan& plan) {
  return jsonLine([&](llvm::json::OStream& json) {
    json.attribute("target", report.target.text());
    json.attribute("device", jsonText(launch.devices.name()));
    json.attribute("kernel", jsonText(launch.kernel));
    json.attribute("built", report.built);
    json.attribute("skipped", jsonTextOrNull(report.unmetNeeds));
    json.attribute("failure", jsonTextOrNull(report.result.failure));
    json.attribute("checker_error", report.result.checkerError);
    json.attribute("printed", jsonText(report.result.printed));
    json.attributeArray("outputs", [&] {
      for (const Slice& slice : report.shown)
        json.object([&] { writeValues(json, slice, report.result.buffers[slice.argument], plan.hex); });
    });
    json.attributeArray("origins", [&] {
      for (const Differences::Element& element : report.origins)
        json.value(llvm::json::Object{{"element", jsonText(element.name)},
                                      {"actual", element.actual},
                                      {"origin", jsonText(element.origin)}});
    });
    writeComparisons(json, "expectations", report.expectations);
    writeComparisons(json, "disagreements", report.disagreements);
  });
}

}  // namespace gcnkit::cli
