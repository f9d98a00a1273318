#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace gcnkit {

// One conversion of a printf format. A kernel may have written anything, so only these checked parts reach
// the C library.
struct PrintfConversion {
  std::string flags;
  int width = 0;
  int precision = -1;
  std::string_view length;  // such as hh or l
  char letter = 0;

  // Removes what follows a % from the format. `star` gives a size written as *. Nothing if it is not C's.
  static std::optional<PrintfConversion> take(std::string_view& format, const std::function<int()>& star);

  bool isFloat() const { return std::string_view("fFeEgGaA").find(letter) != std::string_view::npos; }
  // For any but %s. A float is given as the bits of a double.
  std::string ofNumber(std::uint64_t bits) const;
  std::string ofString(const std::string& text) const;
};

// Copies the format, and calls `convert` with what follows each % but those of %%. It removes the conversion
// and returns its text, or nothing to end the output there.
std::string expandFormat(std::string_view format,
                         const std::function<std::optional<std::string>(std::string_view&)>& convert);

}  // namespace gcnkit
