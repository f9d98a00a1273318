#pragma once

// The host's side of the printf and assert macros.

#include <functional>
#include <string>

namespace gcnkit {

struct Module;

// While one exists, what kernels print goes to it and not to standard output.
class PrintCapture {
 public:
  PrintCapture();
  PrintCapture(const PrintCapture&) = delete;
  PrintCapture& operator=(const PrintCapture&) = delete;
  ~PrintCapture();

  std::string text;

 private:
  PrintCapture* outer_;
};

// Calls `launch`, which runs a kernel of the module to its end, and returns its result. Then prints what the
// kernel printed, and throws TestFailure if one of its assertions failed.
double withPrints(const Module& module, const std::function<double()>& launch);

}  // namespace gcnkit
