#pragma once

#include <string>
#include <string_view>

namespace gcnkit::emu::native {

// A loop over lanes, with parameters in place of its rows and of the values from before it. Each list has a
// comma before each entry.
struct LoopShape {
  std::string text;
  std::string parameters;
  std::string arguments;
};

// `loop` is BlockWriter's text, in which a row is `[SLOT + i]`.
LoopShape shapeOf(std::string_view loop);

}  // namespace gcnkit::emu::native
