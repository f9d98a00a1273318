#include <fmt/core.h>

#include <utility>

#include "check/rules.h"

namespace gcnkit::check {

void checkFlow(const Subject& subject, Findings& findings) {
  bool saidTooMany = false;
  for (const LooseEnd& end : subject.graph.looseEnds()) {
    switch (end.kind) {
      case LooseEnd::Kind::PastTheEnd:
        findings.push_back({.rule = "runs-off-end",
                            .address = end.from,
                            .message = "after this instruction the wave runs off the end of the code",
                            .fix = "end every path with s_endpgm"});
        break;
      case LooseEnd::Kind::Undecodable:
        findings.push_back(
            {.rule = "bad-instruction",
             .address = end.from,
             .message = fmt::format("this leads to bytes that are not a {} instruction", subject.target.name),
             .notes = {{end.to, "they are here"}}});
        break;
      case LooseEnd::Kind::TooManyPaths:
        if (std::exchange(saidTooMany, true)) break;
        findings.push_back({.severity = Severity::Warning,
                            .rule = "unknown-jump",
                            .address = end.from,
                            .message = "the kernel's jumps through registers make too many paths; some from "
                                       "here on are not checked"});
        break;
      case LooseEnd::Kind::UnknownJump:
        findings.push_back(
            {.severity = Severity::Warning,
             .rule = "unknown-jump",
             .address = end.from,
             .message = "this jump's target is not a constant, so the paths through it are not checked"});
        break;
    }
  }
}

}  // namespace gcnkit::check
