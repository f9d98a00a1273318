#include "isa/definition.h"
#include "isa/effects_builder.h"

namespace gcnkit::isa {
namespace {

void describeDefined(EffectsBuilder& builder, const Signature& signature) {
  unsigned next = 0;
  if (signature.result.bits != 0) builder.write(next++);
  builder.readFrom(next, Purpose::Source);
  for (const Parameter& parameter : signature) {
    if (parameter.role == Role::Old) builder.read(0, Purpose::Accumulator);
    if (parameter.role == Role::Flag) builder.readImplicit(kScc, 1, Purpose::Mask);
    if (parameter.role == Role::Exec) builder.readImplicit(kExec, parameter.type.dwords(), Purpose::Source);
  }
  if (signature.writesExec) builder.writeImplicit(kExec, signature.result.dwords());
  if (signature.writesFlag) builder.writeImplicit(kScc, 1);
}

bool describeFlow(EffectsBuilder& builder) {
  Flow& flow = builder.effects.flow;
  if (builder.startsWith({"s_endpgm", "s_rfe_"})) {
    flow = Flow::End;
  } else if (builder.name() == "s_branch") {
    flow = Flow::Branch;
  } else if (builder.startsWith({"s_cbranch_scc", "s_cbranch_vcc", "s_cbranch_exec", "s_cbranch_cdbg"})) {
    flow = Flow::ConditionalBranch;
    if (builder.contains({"_scc"})) builder.readImplicit(kScc, 1, Purpose::Condition);
    if (builder.contains({"_vcc"})) builder.readImplicit(kVcc, builder.maskDwords, Purpose::Condition);
    if (builder.contains({"_exec"})) builder.readImplicit(kExec, builder.maskDwords, Purpose::Condition);
  } else if (builder.startsWith({"s_subvector_loop_"})) {
    flow = Flow::ConditionalBranch;
    builder.write(0);
    builder.writeImplicit(kExec, 2);
  } else if (builder.startsWith({"s_setpc_", "s_cbranch_"})) {  // the fork and join branches
    flow = Flow::Jump;
    builder.readFrom(0, Purpose::Address);
  } else if (builder.startsWith({"s_swappc_", "s_call_"})) {
    flow = Flow::Call;
    builder.write(0);
    builder.read(1, Purpose::Address);
  }
  return flow != Flow::Next;
}

void describeOther(EffectsBuilder& builder) {
  const bool hasResult = builder.effects.pipe == Pipe::ScalarAlu &&
                         !builder.startsWith({"s_set", "s_cmp", "s_bitcmp", "s_wait", "s_barrier", "s_sleep",
                                              "s_alloc_", "s_wakeup"});
  if (hasResult) builder.write(0);
  builder.readFrom(hasResult ? 1 : 0, Purpose::Source);
  if (builder.startsWith({"s_cmp", "s_bitcmp", "s_barrier_signal_isfirst", "s_alloc_"}))
    builder.writeImplicit(kScc, 1);
  if (builder.startsWith({"s_movrel"})) builder.effects.add(Trait::Indexed);
  if (builder.startsWith({"s_movrel", "s_sendmsg", "s_ttracedata"}) && !builder.contains({"_rtn_", "_imm"})) {
    builder.readM0();
  }
  if (builder.startsWith({"s_set_gpr_idx_"}) && !builder.name().ends_with("_off")) {
    builder.writeImplicit(kM0, 1);
    builder.effects.writes.back().partial = true;
  }
}

}  // namespace

void describeScalar(EffectsBuilder& builder) {
  constexpr u32 kSoppPrefix = 0x17f;
  builder.effects.pipe = builder.instruction.words[0] >> 23 == kSoppPrefix ? Pipe::Control : Pipe::ScalarAlu;
  if (const Definition* definition = findDefinition(builder.name(), builder.target)) {
    describeDefined(builder, definition->signature);
  } else if (!describeFlow(builder)) {
    describeOther(builder);
  }
}

}  // namespace gcnkit::isa
