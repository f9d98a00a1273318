#pragma once

#include <string>
#include <vector>

#include "snippet/snippet.h"

namespace gcnkit::cases {

using namespace snippet;

// A case as written, after the lines that its file shares.
struct CaseText {
  std::string file;
  Line title;
  std::vector<Line> lines;
};

// A case for one dialect and one choice of its `let` values.
struct Case : Snippet {
  const CaseText* text = nullptr;
  std::string choices;
  std::string refusal;
  std::vector<Launch> launches;

  // "FILE:LINE: error: NAME, on TARGET: what"
  std::string error(unsigned line, std::string_view what) const;
};

// Both throw InputError, with a message that starts with the file and line.
std::vector<CaseText> splitCases(const std::string& file, std::string_view contents);
// Empty where the case does not apply.
std::vector<Case> parseCase(const CaseText& text, const Dialect& dialect);

}  // namespace gcnkit::cases
