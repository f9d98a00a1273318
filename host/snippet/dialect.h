#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "target/target.h"

namespace gcnkit::snippet {

// A target in one wave size: what a case is assembled for.
struct Dialect {
  const Target* target = nullptr;
  unsigned waveSize = 0;
  bool emulated = true;

  std::string text() const;
  // Whether a condition such as "gfx9,gfx10 !mfma w64" holds. Throws InputError for an unknown name.
  bool satisfies(std::string_view condition) const;
  // Replaces $vcc, $wait and the other portable names with this dialect's assembly.
  std::string spell(std::string_view assembly) const;
};

std::vector<Dialect> dialectsOf(const Target& target, bool emulated);
std::vector<Dialect> allDialects();

// Replaces each $NAME and ${NAME} with lookUp(NAME).
std::string substitute(std::string_view text, const std::function<std::string(const std::string&)>& lookUp);

}  // namespace gcnkit::snippet
