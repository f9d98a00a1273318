#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gcnkit::hip {

// The arguments of a device's printf: a number takes 8 bytes, and a string is held in place and padded to 8.
class PrintfArguments {
 public:
  explicit PrintfArguments(std::string_view bytes) : rest_(bytes) {}

  // Nothing once they have run out.
  std::optional<std::uint64_t> number();
  std::optional<std::string> string();

 private:
  std::string_view rest_;
};

// Prints, and returns what printf would. As on ROCm, the text ends at a conversion that is unknown or has no
// argument.
int printMessage(bool toStandardError, std::string_view format, PrintfArguments arguments);

}  // namespace gcnkit::hip
