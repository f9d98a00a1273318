#include <fmt/core.h>

#include "check/declarations/values.h"

// Some targets pack the ids of several dimensions in one register. One that is not enabled is not put there.
namespace gcnkit::check {
namespace {

struct Field {
  const isa::Operand* source;
  i64 firstBit;
};

std::optional<Field> fieldTakenBy(const Node& node) {
  const auto& operands = node.instruction().operands;
  if (operands.size() < 3) return std::nullopt;
  const std::string_view name = node.name();
  if (name == "v_lshrrev_b32" && operands[1].isConstant()) return Field{&operands[2], operands[1].integer};
  if (!operands[2].isConstant()) return std::nullopt;
  if (name == "v_bfe_u32" || name == "s_lshr_b32" || name == "s_bfe_u32") {
    return Field{&operands[1], operands[2].integer & 31};
  }
  return std::nullopt;
}

}  // namespace

void checkPackedIds(const Subject& subject, const KnownValues& known, const Node& node, Findings& findings) {
  // A function may take ids that this kernel has no use for.
  const std::optional<Field> field = node.inCallee ? std::nullopt : fieldTakenBy(node);
  const std::optional<Value> value = field ? known.of(field->source) : std::nullopt;
  if (!field || !value || !value->holdsIds) return;

  const KernelDescriptor& descriptor = subject.kernel.descriptor;
  const auto add = [&](std::string_view id, unsigned axis, std::string fix) {
    findings.push_back(
        {.rule = "disabled-id",
         .address = node.address,
         .message =
             fmt::format("this takes the {} id in {}, which the descriptor does not enable", id, "xyz"[axis]),
         .fix = std::move(fix)});
  };
  const bool ofWorkgroups = value->most == ~0U;
  if (ofWorkgroups) {
    if (field->firstBit == 16 && !descriptor.workgroupId[2])
      add("workgroup", 2, ".amdhsa_system_sgpr_workgroup_id_z 1");
    return;
  }
  const unsigned axis = field->firstBit == 10 ? 1 : field->firstBit == 20 ? 2 : 0;
  const auto& required = subject.kernel.metadata.requiredGroupSize;
  if (axis < descriptor.workItemIdDimensions || (required && (*required)[axis] == 1)) return;
  add("work-item", axis, fmt::format(".amdhsa_system_vgpr_workitem_id {}", axis));
}

}  // namespace gcnkit::check
