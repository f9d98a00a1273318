#pragma once

#include <cstdint>
#include <string_view>

namespace gcnkit::snippet {

struct Variables {
  unsigned lane = 0;
  unsigned lanes = 0;
  unsigned wave = 0;
  unsigned element = 0;  // spelt i
  std::uint64_t buffer = 0;
  std::uint32_t word3 = 0;
};

struct Number {
  bool isReal = false;
  std::uint64_t integer = 0;
  double real = 0;

  double asReal() const { return isReal ? real : static_cast<double>(static_cast<std::int64_t>(integer)); }
};

// Evaluates with C's operators and precedence. Throws InputError.
Number evaluate(std::string_view expression, const Variables& variables);
bool mentions(std::string_view expression, std::string_view variable);

}  // namespace gcnkit::snippet
