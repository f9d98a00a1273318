#pragma once

#include <string>
#include <vector>

#include "cli/command_line.h"
#include "cli/launch/slices.h"

namespace gcnkit::cli {

// What is to be done with the buffers after a launch.
struct OutputPlan {
  struct Expectation {
    Slice slice;
    NpyArray array;
  };
  struct Save {
    Slice slice;
    std::string file;
  };
  std::vector<Slice> prints;
  std::vector<Slice> origins;
  std::vector<Expectation> expectations;
  std::vector<Save> saves;
  Tolerance tolerance;
  bool hex = false;
};

class OutputOptions {
 public:
  void declare(Options& options);
  // Throws InputError for all that can be known to be wrong before the kernel runs.
  OutputPlan plan(const std::vector<ArgumentValue>& arguments) const;

 private:
  Tolerance tolerance() const;

  std::vector<std::string> prints_;
  std::vector<std::string> origins_;
  std::vector<std::string> saves_;
  std::vector<std::string> expectations_;
  std::string ulps_;
  std::string relative_;
  std::string absolute_;
  bool bitwise_ = false;
  bool hex_ = false;
};

}  // namespace gcnkit::cli
