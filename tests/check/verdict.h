#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "check/case_file.h"
#include "check/diagnostic.h"

namespace gcnkit::test {

// Compares the diagnostics of a case with its marks.
class Verdict {
 public:
  Verdict(const Case& one, unsigned headingLine, const std::vector<Diagnostic>& diagnostics)
      : case_(one), headingLine_(headingLine) {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (one.rules.empty() || one.rules.contains(diagnostic.rule)) diagnostics_.push_back(&diagnostic);
    }
  }

  void expectOn(const Target& target) const {
    std::vector<const Diagnostic*> unexpected = diagnostics_;
    std::string shown;
    for (const Diagnostic* diagnostic : diagnostics_) shown += render(*diagnostic);
    for (const Expectation& expectation : case_.expectations) {
      if (!selects(expectation.targets, target)) continue;
      const auto met = [&](const Diagnostic* diagnostic) { return meets(*diagnostic, expectation); };
      if (std::ranges::none_of(diagnostics_, met)) {
        ADD_FAILURE_AT(case_.file.c_str(), expectation.line)
            << case_.title << ": no such " << expectation.kind << " among\n"
            << shown;
      }
      if (expectation.kind != "note") std::erase_if(unexpected, met);
    }
    for (const Diagnostic* diagnostic : unexpected) {
      ADD_FAILURE_AT(case_.file.c_str(), lineOf(diagnostic->place)) << case_.title << ": unexpected\n"
                                                                    << render(*diagnostic);
    }
  }

 private:
  // What has no line of its own, such as the descriptor, counts as being on the heading.
  unsigned lineOf(const std::optional<SourcePlace>& place) const {
    return case_.line + (place && !place->lines.empty() ? place->lines.front().line - headingLine_ : 0);
  }

  bool meets(const Diagnostic& diagnostic, const Expectation& expectation) const {
    const auto says = [&](const std::string& text) {
      return std::ranges::all_of(expectation.phrases,
                                 [&](const auto& phrase) { return text.find(phrase) != text.npos; });
    };
    if (expectation.kind == "note") {
      return std::ranges::any_of(diagnostic.notes, [&](const Note& note) {
        return lineOf(note.place) == expectation.line && says(note.message);
      });
    }
    const bool ofDescriptor = !diagnostic.place || diagnostic.place->lines.empty();
    return (ofDescriptor || lineOf(diagnostic.place) == expectation.line) &&
           diagnostic.rule == expectation.rule &&
           (diagnostic.severity == Severity::Error) == (expectation.kind == "error") &&
           says(fmt::format("{} ({} times) fix: {}.", diagnostic.message, diagnostic.count, diagnostic.fix));
  }

  const Case& case_;
  unsigned headingLine_;
  std::vector<const Diagnostic*> diagnostics_;
};

inline std::vector<const Target*> everyTarget() {
  std::vector<const Target*> targets;
  for (const Target& target : allTargets()) targets.push_back(&target);
  return targets;
}

}  // namespace gcnkit::test
