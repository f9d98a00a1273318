#pragma once

#include <string>
#include <string_view>

// Rewrites a loop over lanes. It is BlockWriter's text, with a statement on each line, and each row as `[SLOT
// + i]`.
namespace gcnkit::emu::native {

// A loop over lanes, with parameters in place of its rows and of the values from before it. Each list has a
// comma before each entry.
struct LoopShape {
  std::string text;
  std::string parameters;
  std::string arguments;
};

LoopShape shapeOf(std::string_view loop);

// If it stores more results than the CPU has registers for, each is finished before the next is begun.
// Otherwise all would be stored and loaded at every step.
std::string inOrderOfResults(std::string_view loop, unsigned mostResults);

}  // namespace gcnkit::emu::native
