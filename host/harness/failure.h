#pragma once

#include <stdexcept>
#include <string>

namespace gcnkit {

// A launch or a test went wrong. The place, if there is one, is in the test.
struct TestFailure : std::runtime_error {
  explicit TestFailure(const std::string& message, const char* file = nullptr, int line = 0)
      : std::runtime_error(message), file(file), line(line) {}
  const char* file;
  int line;
};

}  // namespace gcnkit
