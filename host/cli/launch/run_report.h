#pragma once

#include <string>
#include <vector>

#include "cli/launch/launch.h"
#include "cli/launch/output_options.h"

namespace gcnkit::cli {

// What `gcnkit run` found on one target.
struct TargetReport {
  struct Comparison {
    Slice slice;
    std::string with;  // a file, or the first target that ran
    Differences differences;
  };
  TargetId target;
  bool built = false;
  std::string unmetNeeds;
  LaunchResult result;
  std::vector<Slice> shown;
  std::vector<Differences::Element> origins;  // that were asked for, with nothing expected
  std::vector<Comparison> expectations;
  std::vector<Comparison> disagreements;
};

std::string renderText(const TargetReport& report, const OutputPlan& plan);
// One JSON object.
std::string renderJson(const TargetReport& report, const Launch& launch, const OutputPlan& plan);

}  // namespace gcnkit::cli
