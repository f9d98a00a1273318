#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "target/target.h"

namespace gcnkit::snippet {

// A target in one wave size: what a snippet is assembled for.
struct Dialect {
  const Target* target = nullptr;
  unsigned waveSize = 0;
  bool emulated = true;

  std::string text() const;
  // Replaces $vcc, $wait and the other portable names with this dialect's assembly.
  std::string spell(std::string_view assembly) const;
};

// Replaces each $NAME and ${NAME} with lookUp(NAME).
std::string substitute(std::string_view text, const std::function<std::string(const std::string&)>& lookUp);

}  // namespace gcnkit::snippet
