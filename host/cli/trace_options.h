#pragma once

#include <string>

#include "cli/command_line.h"

namespace gcnkit::cli {

class TraceOptions {
 public:
  void declare(Options& options);
  // Puts them in the environment, where the emulator's runtime reads them. Throws InputError.
  void exportSettings() const;

 private:
  bool all_ = false;
  std::string kernel_;
  std::string group_;
  std::string wave_;
  std::string lanes_;
  std::string lines_;
};

}  // namespace gcnkit::cli
