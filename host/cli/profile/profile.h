#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/instruction_counts.h"
#include "cli/profile/liveness.h"
#include "cli/profile/occupancy_step.h"
#include "harness/launch.h"

namespace gcnkit::cli {

enum Unit { kVector, kMatrix, kScalar, kMemory, kScalarMemory, kLds, kControl, kUnits };
inline constexpr std::array<std::string_view, kUnits> kUnitNames{
    "vector", "matrix", "scalar", "memory", "scalar memory", "LDS", "control"};

// Of any set of instructions.
struct Totals {
  unsigned instructions = 0;  // in the code
  unsigned neverRun = 0;
  std::array<u64, kUnits> executed{};
  u64 activeLanes = 0;  // of the instructions that have lanes
  u64 lanes = 0;
  u64 ldsCycles = 0;
  u64 leastLdsCycles = 0;
  u64 segments = 0;
  u64 leastSegments = 0;
  u64 droppedLanes = 0;
  LiveRegisters live;  // the most at once

  u64 allExecuted() const;
  bool isNeverRun() const { return instructions != 0 && neverRun == instructions; }
  void add(const Totals& other);
};

// A source file. Code with no line table is listed instead, an instruction a line.
struct Listing {
  struct Line {
    std::string label;  // its number, or its offset
    std::string text;
    Totals totals;  // with all that it expands to
  };
  std::string name;
  bool isSource = true;
  std::vector<Line> lines;
};

// One launch on one target.
struct Profile {
  std::string kernel;
  std::string target;
  std::string device;
  std::string launch;  // in words
  unsigned waveSize = 0;
  Totals totals;
  Occupancy occupancy;
  OccupancyStep nextStep;
  std::vector<Listing> listings;             // the kernel's own comes first
  std::vector<LiveRegisters> liveByAddress;  // one for each instruction
};

Profile makeProfile(const CodeObject& object, const Kernel& kernel, const Grid& grid,
                    std::span<const InstructionCounts> counts);

// A figure of a line or a kernel, as the terminal and the page show it. Its text is empty where it has none.
struct Column {
  std::string_view heading;
  std::string_view meaning;
  std::string (*text)(const Totals&);
  bool (*isCostly)(const Totals&) = [](const Totals&) { return false; };
};
std::span<const Column> profileColumns();
// Labelled sentences about the whole kernel.
std::vector<std::pair<std::string_view, std::string>> summaryOf(const Profile& profile);

std::string renderText(const Profile& profile);
std::string renderJson(const Profile& profile);  // one line
std::string renderPage(std::span<const Profile> profiles);

}  // namespace gcnkit::cli
