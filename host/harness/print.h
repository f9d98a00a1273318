#pragma once

#include <string>

namespace gcnkit {

// While one exists, what kernels print with the printf macro goes to it and not to standard output.
class PrintCapture {
 public:
  PrintCapture();
  PrintCapture(const PrintCapture&) = delete;
  PrintCapture& operator=(const PrintCapture&) = delete;
  ~PrintCapture();

  // Gives it to the newest capture, or else prints it.
  static void show(const std::string& printed);

  std::string text;

 private:
  PrintCapture* outer_;
};

}  // namespace gcnkit
