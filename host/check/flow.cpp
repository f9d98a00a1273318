#include <fmt/core.h>

#include <utility>

#include "check/rules.h"
#include "isa/decoder.h"

namespace gcnkit::check {
namespace {

Finding describeUndecodable(const Subject& subject, const LooseEnd& end) {
  const unsigned size = subject.kernel.descriptor.waveSize;
  const unsigned other = size == 32 ? 64 : 32;
  if (subject.target.has(Feature::Wave32) &&
      isa::decode(subject.target, other, subject.object.codeAt(end.to), end.to)) {
    return {.rule = "wave-size",
            .address = end.to,
            .message = fmt::format(
                "this is an instruction only in waves of {}, and the descriptor asks for {}", other, size),
            .fix = fmt::format(".amdhsa_wavefront_size32 {}", other == 32 ? 1 : 0)};
  }
  return {.rule = "bad-instruction",
          .address = end.from,
          .message = fmt::format("this leads to bytes that are not a {} instruction", subject.target.name),
          .notes = {{end.to, "they are here"}}};
}

}  // namespace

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
      case LooseEnd::Kind::Undecodable: findings.push_back(describeUndecodable(subject, end)); break;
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
