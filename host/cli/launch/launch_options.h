#pragma once

#include <string>
#include <vector>

#include "cli/device_options.h"
#include "cli/launch/launch.h"
#include "cli/source_options.h"

namespace gcnkit::cli {

// The options of every command that launches a kernel from a file: FILE, its arguments, the grid and the
// device.
class LaunchOptions {
 public:
  void declare(Options& options);
  // Loads the runtime, builds the code, prints the assembler's messages and reads the arguments. Throws
  // InputError.
  Launch prepare() const;

  const std::string& file() const { return file_; }
  bool json() const { return device_.json(); }

 private:
  Launch buildSource(const InputFile& file) const;
  Launch takePrebuilt(const InputFile& file) const;
  Grid gridFor(const Kernel& kernel, const Target& target) const;

  std::string file_;
  std::vector<std::string> arguments_;
  std::string kernel_;
  std::string grid_ = "1";
  std::string block_;
  std::string dynamicLds_ = "0";
  std::string seed_ = "1";
  SourceOptions source_;
  DeviceOptions device_;
};

}  // namespace gcnkit::cli
