#include <fmt/core.h>

#include <algorithm>

#include "check/declarations/values.h"

// Vector instructions have the same bits in both wave sizes. Only the scalar ones that handle masks, and the
// numbers of lanes, tell which size the code is for.
namespace gcnkit::check {
namespace {

using isa::Access;

constexpr std::string_view kRule = "wave-size";

bool handlesHighHalf(const Decoded& decoded) {
  const auto isHighHalf = [](const Access& access) { return access.covers(isa::kExec + 1); };
  const isa::Effects& effects = decoded.effects;
  return effects.pipe == isa::Pipe::ScalarAlu &&
         (std::ranges::any_of(effects.reads, isHighHalf) || std::ranges::any_of(effects.writes, isHighHalf));
}

bool writesExec(const Decoded& decoded, unsigned dwords) {
  return std::ranges::any_of(decoded.effects.writes, [&](const Access& write) {
    return write.first == isa::kExec && write.count == dwords;
  });
}

// Such a move turns the lower lanes all off or all on, which waves of 64 have a use for.
bool setsWholeHalf(const Decoded& decoded) {
  const auto constant = static_cast<i32>(decoded.instruction.operands.back().integer);
  return decoded.effects.reads.empty() && (constant == 0 || constant == -1);
}

bool namesUpperLane(const Decoded& decoded) {
  const isa::Instruction& instruction = decoded.instruction;
  if (instruction.mnemonic != "v_readlane_b32" && instruction.mnemonic != "v_writelane_b32") return false;
  const isa::Operand& lane = instruction.operands.back();
  return lane.isConstant() && lane.integer >= 32 && lane.integer < 64;
}

// Reports only the first, since the rest of the kernel will be alike.
void reportFirst(const Subject& subject, auto isMismatched, Finding finding, Findings& findings) {
  if (std::ranges::none_of(subject.graph.decoded(), isMismatched)) return;
  for (const Node& node : subject.graph.nodes()) {
    if (!isMismatched(*node.decoded) || subject.waives(kRule, node.address)) continue;
    finding.rule = kRule;
    finding.address = node.address;
    findings.push_back(std::move(finding));
    return;
  }
}

void checkWave32(const Subject& subject, Findings& findings) {
  reportFirst(subject, namesUpperLane,
              {.severity = subject.errorUnlessCompiled(),
               .message = "this names a lane past 31, and the descriptor asks for waves of 32",
               .fix = "use a lane below 32, or .amdhsa_wavefront_size32 0"},
              findings);
  // The high half is ignored, so the masking itself works. A move of a constant means the same in both sizes.
  const auto masksWide = [](const Decoded& decoded) {
    return writesExec(decoded, 2) && !decoded.effects.reads.empty();
  };
  const bool meantFor64 = subject.source() != nullptr && subject.source()->wave64;
  reportFirst(subject, masksWide,
              {.severity = meantFor64 ? Severity::Error : Severity::Warning,
               .message = "this handles EXEC as for waves of 64, and the descriptor asks for waves of 32",
               .fix = "use the _b32 form, or .amdhsa_wavefront_size32 0"},
              findings);
}

void checkWave64(const Subject& subject, Findings& findings) {
  const bool hasWave32 = subject.target.has(Feature::Wave32);
  const bool forgetsHighHalf =
      usesUpperLanes(subject.kernel) && std::ranges::none_of(subject.graph.decoded(), handlesHighHalf);
  const auto masksNarrow = [&](const Decoded& decoded) {
    return writesExec(decoded, 1) && (decoded.instruction.mnemonic.ends_with("exec_b32") ||
                                      (forgetsHighHalf && !setsWholeHalf(decoded)));
  };
  reportFirst(subject, masksNarrow,
              {.message = "this handles EXEC as for waves of 32, and the descriptor asks for waves of 64",
               .fix = hasWave32 ? "use the _b64 form, or .amdhsa_wavefront_size32 1" : "use the _b64 form"},
              findings);
}

}  // namespace

void checkWaveSize(const Subject& subject, Findings& findings) {
  (subject.kernel.descriptor.waveSize == 32 ? checkWave32 : checkWave64)(subject, findings);
}

}  // namespace gcnkit::check
