#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gcnkit {

struct SourceLine {
  std::string file;
  unsigned line = 0;

  bool operator==(const SourceLine&) const = default;
};

// Where an instruction came from.
struct SourcePlace {
  // The line that holds it, then each macro call or .include that led there. Empty with no line table.
  std::vector<SourceLine> lines;
  std::string symbol;  // the function that holds it, or else the nearest symbol before it
  std::uint64_t offset = 0;
  std::vector<std::string> waivedRules{};  // by any of its lines

  bool waives(std::string_view rule) const {
    for (const std::string& waived : waivedRules) {
      if (waived == rule) return true;
    }
    return false;
  }
};

}  // namespace gcnkit
