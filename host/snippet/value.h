#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "snippet/expression.h"

namespace gcnkit::snippet {

struct Type {
  unsigned bits = 32;
  unsigned fractionBits = 0;  // of a float
  bool isSigned = false;
  unsigned ulps = 0;  // that a result may be off by

  // Reads "f32" or "f32~2". Throws InputError.
  static Type parse(std::string_view text);
  bool isFloat() const { return fractionBits != 0; }
  std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - bits); }
  // What the bit pattern means, in the fewest digits that give it back.
  std::string number(std::uint64_t pattern) const;
  // The bit pattern and what it means, as in "0x3fc00000 (1.5)".
  std::string describe(std::uint64_t pattern) const;
};

// One element of an input or a result.
struct Value {
  Type type;
  std::uint64_t bits = 0;
  bool anyNan = false;
  bool anything = false;

  // `before` is what the element held, for "same" and "?". Throws InputError.
  static Value parse(std::string_view text, Type type, const Variables& variables, std::uint64_t before);
  bool accepts(std::uint64_t actual) const;
  std::string describe() const;
};

// Whether the text is a hex or binary integer and nothing else.
bool isBitPattern(std::string_view text);

}  // namespace gcnkit::snippet
