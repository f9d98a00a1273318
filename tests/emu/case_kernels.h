#pragma once

#include "check/case_file.h"
#include "emu/device.h"
#include "emu/observer.h"

namespace gcnkit::test {

inline constexpr const char* kCaseFolder = GCNKIT_SOURCE_DIR "/tests/emu/cases";

// The N of an option NAME=N.
u32 numberOf(const Case& one, const std::string& name, u32 otherwise);

// Cases, assembled after prelude.inc and loaded on a device of their own.
class CaseKernels {
 public:
  CaseKernels(std::vector<Case> cases, const AssemblyOptions& options, unsigned waveSize, bool compiled);

  unsigned headingLine(std::size_t index) const { return headingLines_[index]; }
  // With the options of `one`.
  emu::LaunchResult run(std::size_t index, const Case& one, emu::Checks checks,
                        emu::Observer* observer = nullptr);

 private:
  emu::Device device_;
  std::unique_ptr<emu::Module> module_;
  std::vector<unsigned> headingLines_;
};

// It takes each instruction through the checks by itself, with no help from a proof or a guard.
struct Follower : emu::Observer {
  u64 instructions = 0;

  bool followsInstructions() const override { return true; }
  void beforeInstruction(const emu::Wave&, const isa::Instruction&) override { ++instructions; }
};

std::vector<std::string> summaryOf(const emu::LaunchResult& result);

}  // namespace gcnkit::test
