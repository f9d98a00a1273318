#pragma once

#include <string>
#include <vector>

#include "cli/eval/probe.h"
#include "cli/launch/devices.h"
#include "support/counts.h"

namespace gcnkit::cli {

// What one target, or a group that agrees, makes of a snippet.
struct Answer {
  struct Column {
    std::string name;
    std::vector<std::string> cells;  // one for each lane, or just one
    bool isMask = false;
  };
  std::vector<TargetId> targets;
  std::string rejection;  // why it does not build
  std::string messages;   // the emulator's diagnostics
  std::string failure;    // why it did not run to its end
  bool checkerError = false;
  std::vector<std::string> unset;
  std::vector<Column> given;
  std::vector<Column> scalars;
  std::vector<Column> lanes;
  unsigned waveSize = 0;  // the largest among the targets
  bool mixesWaveSizes = false;

  // Takes the other's targets, if it says the same of the lanes that both have.
  bool absorb(const Answer& other);
};

// Runs the probe on HIP's current device.
Answer answerOf(const Probe& probe, const Devices& devices, const std::optional<Format>& format);

// `lanes` are those to show.
std::string renderText(const Answer& answer, const std::vector<CountRange>& lanes);
std::string renderJson(const Answer& answer, const std::string& device);

}  // namespace gcnkit::cli
