#pragma once

#include <optional>
#include <string>
#include <vector>

#include "snippet/snippet.h"

namespace gcnkit::cli {

struct Format {
  enum class Style { Number, Hex, Binary };
  snippet::Type type;
  Style style = Style::Hex;

  // From hex, bin, or a type such as f32. Throws InputError.
  static Format parse(std::string_view text);
};

// A place, and how to show what it holds.
struct View {
  snippet::Place place;
  Format format;
  bool always = false;  // even if it does not change

  std::string name() const;
};

// These read the command line, and throw InputError.
// PLACE=VALUES. Commas part the lanes' values, and [A,B] joins the elements of one.
snippet::Assignment parseInput(std::string_view word, const snippet::Dialect& dialect);
// In the form that it was typed in.
Format formatOf(const snippet::Assignment& input);
// A view of each register of the place, or of each pair for a type of 64 bits.
std::vector<View> splitView(const View& view);

}  // namespace gcnkit::cli
