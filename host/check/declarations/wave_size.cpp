#include <fmt/core.h>

#include <algorithm>

#include "check/rules.h"

// Vector instructions have the same bits in both wave sizes. Only the scalar ones that handle masks tell
// which size the code is for.
namespace gcnkit::check {
namespace {

using isa::Access;

bool anyScalar(const Decoded& decoded, auto matches) {
  const isa::Effects& effects = decoded.effects;
  return effects.pipe == isa::Pipe::ScalarAlu &&
         (std::ranges::any_of(effects.reads, matches) || std::ranges::any_of(effects.writes, matches));
}

}  // namespace

void checkWaveSize(const Subject& subject, Findings& findings) {
  const unsigned size = subject.kernel.descriptor.waveSize;
  const bool handlesHighHalf = std::ranges::any_of(subject.graph.decoded(), [](const Decoded& decoded) {
    return anyScalar(decoded, [](const Access& access) { return access.covers(isa::kExec + 1); });
  });
  const auto isForOtherSize = [&](const Decoded& decoded) {
    // A move of a constant, such as turning on every lane, means the same in waves of 32.
    const bool computes = !decoded.effects.reads.empty();
    const auto writesExec = [&](unsigned dwords) {
      return std::ranges::any_of(decoded.effects.writes, [&](const Access& write) {
        return write.first == isa::kExec && write.count == dwords;
      });
    };
    if (size == 32) return computes && writesExec(2);
    return writesExec(1) &&
           (decoded.instruction.mnemonic.ends_with("exec_b32") || (computes && !handlesHighHalf));
  };
  const Facts<char> mismatched(subject.graph, isForOtherSize);
  const auto nodes = subject.graph.nodes();
  const auto first = std::ranges::find_if(nodes, [&](const Node& node) {
    return mismatched[node] != 0 && !subject.waives("wave-size", node.address);
  });
  if (first == nodes.end()) return;
  const unsigned other = size == 32 ? 64 : 32;
  // In waves of 32 the high half is ignored, which such code often gets away with.
  findings.push_back(
      {.severity = size == 32 ? Severity::Warning : Severity::Error,
       .rule = "wave-size",
       .address = first->address,
       .message = fmt::format("this handles EXEC as for waves of {}, and the descriptor asks for waves of {}",
                              other, size),
       .fix =
           subject.target.has(Feature::Wave32)
               ? fmt::format("use the _b{} form, or .amdhsa_wavefront_size32 {}", size, other == 32 ? 1 : 0)
               : "use the _b64 form"});
}

}  // namespace gcnkit::check
