#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/rule_names.h"
#include "object/source_place.h"

namespace gcnkit {

enum class Severity { Note, Warning, Error };

const char* nameOf(Severity severity);

struct Note {
  std::optional<SourcePlace> place;
  std::string message;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string rule;
  std::optional<SourcePlace> place;
  std::string message;
  std::vector<Note> notes;
  std::string fix;
  std::uint64_t count = 1;  // how often it was found at this site

  // Whether the source waives its rule at its place, or kAllowVariable does everywhere. Whoever finds it
  // leaves it out then.
  bool isWaived() const;
};

// From the innermost that is outside the macro library, which is where its user can mend it.
std::span<const SourceLine> ownLines(const SourcePlace& place);
// On one line: the outermost source line, then in brackets the one inside any macro or .include.
std::string describe(const SourcePlace& place);
// In the compiler's form, with the source line quoted and a note for each expansion that led to it.
std::string render(const Diagnostic& diagnostic);
// The same facts as one line of JSON. Both end in a newline.
std::string renderJson(const Diagnostic& diagnostic);
// A whole SARIF 2.1.0 log.
std::string renderSarif(std::span<const Diagnostic> diagnostics);

}  // namespace gcnkit
