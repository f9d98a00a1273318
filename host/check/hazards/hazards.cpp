#include <fmt/core.h>

#include "check/hazards/distances.h"

namespace gcnkit::check {
namespace hazards {
namespace {

// On CDNA 2, a 64-bit shift goes wrong if the VGPR after its amount is not allocated.
void checkWideShifts(const Subject& subject, Findings& findings) {
  if (familyOf(subject.target) != family::Cdna2) return;
  const KernelDescriptor& descriptor = subject.kernel.descriptor;
  for (const Node& node : subject.graph.nodes()) {
    const std::string_view name = node.name();
    if (name != "v_lshlrev_b64" && name != "v_lshrrev_b64" && name != "v_ashrrev_i64") continue;
    const isa::Operand& amount = node.instruction().operands.at(1);
    if (amount.kind != isa::OperandKind::Vgpr || amount.index + 1U != descriptor.vgprs + descriptor.agprs)
      continue;
    findings.push_back(
        {.rule = "hazard-wide-shift",
         .address = node.address,
         .message = fmt::format(
             "a 64-bit shift misreads its amount from v{}, the last VGPR that the wave has", amount.index),
         .fix = "keep the amount in another VGPR, or declare one more"});
  }
}

void checkVgprRelease(const Subject& subject, Findings& findings) {
  if (subject.target.generation < Generation::Gfx11) return;
  for (const Node& node : subject.graph.nodes()) {
    if (!releasesVgprs(node, subject.target)) continue;
    subject.graph.forEachPredecessor(node, [&](const Node& before) {
      if (before.name() == "s_nop") return;
      findings.push_back({.severity = Severity::Warning,
                          .rule = "hazard-vgpr-release",
                          .address = node.address,
                          .message = "VGPRs are released without the s_nop that LLVM puts first",
                          .fix = spellNops(1)});
    });
  }
}

}  // namespace

bool releasesVgprs(const Node& node, const Target& target) {
  constexpr u16 kDeallocVgprs = 3;
  return target.generation >= Generation::Gfx11 && node.name() == "s_sendmsg" &&
         node.instruction().immediate16() == kDeallocVgprs;
}

}  // namespace hazards

void checkHazards(const Subject& subject, Findings& findings) {
  hazards::Distances distances(subject);
  hazards::checkDistances(subject, distances, findings);
  hazards::checkExecForwarding(subject, distances, findings);
  hazards::checkSgprReuse(subject, distances.compiledCalls(), findings);
  hazards::checkWideShifts(subject, findings);
  hazards::checkVgprRelease(subject, findings);
  if (subject.options.pedantic) hazards::checkSpareNops(subject, distances, findings);
}

}  // namespace gcnkit::check
