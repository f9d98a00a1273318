#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gcnkit::emu {

// What a trace is narrowed to. A part that is left empty narrows nothing.
struct TraceFilter {
  struct Range {
    unsigned first;
    unsigned last;
  };

  std::string kernel;
  std::optional<std::array<std::uint32_t, 3>> group;
  std::optional<unsigned> wave;
  std::uint64_t lanes = ~std::uint64_t{0};
  std::string file;  // that `lines` are in, as the end of its path; by default the kernel's own
  std::vector<Range> lines;
};

}  // namespace gcnkit::emu
