#pragma once

// The state of a run of tests, shared by the harness's own files.

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/failure.h"
#include "harness/launch.h"
#include "object/assembler.h"
#include "object/code_object.h"

namespace gcnkit {

class Replay;

struct TestSkipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct RunOptions {
  std::vector<std::string> kernels;
  std::uint64_t seed = 1;
  unsigned waveSize = 0;  // 0 for every size that a device has
  bool guardZones = false;
  std::vector<std::filesystem::path> includePaths;
  std::vector<std::string> definitions;
  std::map<std::string, std::string> settings;
};

// A device, in one of its wave sizes.
struct Platform {
  int device = 0;
  std::string deviceName;
  bool emulated = false;
  TargetId target;
  unsigned waveSize = 64;
  std::string label;  // unique, and fit for a test's name

  AssemblyOptions assemblyOptions(const RunOptions& run) const {
    return {target, waveSize != target.target->defaultWaveSize(), run.includePaths, run.definitions};
  }
};

// What the tests of one kernel did on one platform: a row of the table.
struct Tally {
  std::string kernel;
  const Platform* platform = nullptr;
  std::size_t launches = 0, values = 0, passed = 0, failed = 0;
  std::string skipReason;
  std::filesystem::path source;
  std::string firstFailure;
  std::map<std::string, std::shared_ptr<const CodeObject>> launched;  // each kernel, as it first was
  // The launch that was given the most bytes, timed on a card only.
  std::size_t largestBytes = 0;
  double largestSeconds = 0;

  bool hadTest() const { return passed + failed != 0 || !skipReason.empty(); }
};

struct Run {
  RunOptions options;
  std::set<std::string> settingsRead;

  // Of the test that is running.
  Tally* tally = nullptr;
  std::filesystem::path source;
  std::map<std::string, std::int64_t> symbols;
  std::string lastLaunch;
  std::vector<Argument> lastArguments;
  int progressShown = -1;
  // The first wrong elements of a buffer, whose stores a replay of the test watches.
  struct {
    std::size_t count = 0;
    std::vector<std::size_t> indices;
  } wrong;
  const Replay* replay = nullptr;

  const Platform& platform() const {
    if (tally == nullptr) throw std::logic_error("buffers and launches belong inside a KERNEL_TEST");
    return *tally->platform;
  }
  // The emulator stops a stray access itself, at its source line, which a guard zone would prevent.
  bool guardZones() const { return options.guardZones || !platform().emulated; }
};

Run& currentRun();

// The whole of gcnkit-kernels; returns its exit status. A `report` takes the place of all that it would print
// about the tests.
using Report = std::function<void(const std::vector<Tally>&)>;
int runKernelTests(int argc, char** argv, const Report& report = {});

}  // namespace gcnkit
