#include <fmt/core.h>

#include <algorithm>

#include "check/declarations/values.h"

// Accesses that lie past the declared size of arguments, LDS or scratch, whatever the lane and the launch.
namespace gcnkit::check {
namespace {

using isa::MemoryAccess;
using isa::Space;

i64 immediate(const Node& node, std::string_view name) {
  const isa::Modifier* modifier = node.instruction().findModifier(name);
  return modifier != nullptr ? modifier->number() : 0;
}

// The least that the parts of an address come to. What looks negative is left alone.
std::optional<u64> leastSum(const KnownValues& known, std::initializer_list<const isa::Operand*> parts,
                            i64 sum) {
  for (const isa::Operand* part : parts) {
    const std::optional<Value> value = known.of(part);
    if (!value || value->kind != Value::Kind::Number || static_cast<i32>(value->most) < 0)
      return std::nullopt;
    sum += value->least;
  }
  return sum >= 0 ? std::optional<u64>(sum) : std::nullopt;
}

// How far past the least address some lane surely goes.
u64 surelyBeyond(const Subject& subject, const KnownValues& known, const Node& node,
                 const isa::Operand* address) {
  const std::optional<Value> value = known.of(address);
  return value && value->reachesMost && static_cast<i32>(value->most) >= 0 &&
                 subject.graph.isUnavoidable(node)
             ? value->most - value->least
             : 0;
}

void checkArguments(const Subject& subject, i64 start, const Node& node, const MemoryAccess& access,
                    Findings& findings) {
  constexpr i64 kWideningBoundary = 16;  // compilers widen a scalar load as far as this
  if (access.direction != isa::Direction::Load) {
    findings.push_back({.rule = "argument-store",
                        .address = node.address,
                        .message = fmt::format(
                            "this writes to byte {} of the kernel's arguments, which are constant", start),
                        .fix = "load a pointer from the arguments, and store through that"});
    return;
  }
  const i64 declared = subject.kernel.metadata.statedKernargBytes;
  const i64 end = start + access.bytes;
  const i64 allowed = access.isScalar() ? (declared + kWideningBoundary - 1) & -kWideningBoundary : declared;
  if (start >= 0 && start < declared && end <= allowed) return;
  findings.push_back(
      {.rule = "argument-size",
       .address = node.address,
       .message = fmt::format("this reads bytes {} to {} of the arguments, and the kernel declares {}", start,
                              end - 1, declared),
       .fix = "correct the offset, or list the argument and raise .kernarg_segment_size"});
}

// The low bits of a scalar address are dropped. The arguments start on a 16-byte boundary, and other pointers
// nearly always on a dword.
void checkScalarAlignment(const KnownValues& known, const Node& node, const MemoryAccess& access,
                          Findings& findings) {
  const std::optional<i64> inArguments = argumentOffset(known, node);
  const std::optional<Value> part = known.of(access.scalarOffset);
  if (!part || !part->isExact()) return;
  const i64 offset = inArguments.value_or(part->least + immediate(node, "offset"));
  const unsigned alignment = std::min<unsigned>(access.bytes, 4);
  if (offset % alignment == 0) return;
  findings.push_back(
      {.severity = inArguments ? Severity::Error : Severity::Warning,
       .rule = "scalar-alignment",
       .address = node.address,
       .message = fmt::format("the offset {} is not a multiple of {}, and the card drops its low bits",
                              static_cast<i32>(offset), alignment),
       .fix = "give the offset in bytes; for a part of a dword, load it all and shift"});
}

bool declaresDynamicLds(const KernelMetadata& metadata) {
  return std::ranges::any_of(metadata.arguments, [](const KernelArgument& argument) {
    return argument.kind == "dynamic_shared_pointer" || argument.kind == "hidden_dynamic_lds_size" ||
           argument.name == "gcnkit_dynamic_lds";
  });
}

void checkLdsLimit(const KnownValues& known, const Node& node, u64 start, Findings& findings) {
  const std::optional<Value> m0 = known.at(isa::kM0);
  if (!m0 || !m0->isExact() || start < m0->least) return;
  findings.push_back(
      {.rule = "lds-m0",
       .address = node.address,
       .message = fmt::format("m0 limits LDS to {} bytes here, and this access starts at {} or later",
                              m0->least, start),
       .fix = "s_mov_b32 m0, -1"});
}

// The least address that it has in LDS. One that is not known may be negative, which its offset makes up for.
u64 leastLdsAddress(const KnownValues& known, const Node& node, const MemoryAccess& access) {
  const i64 offset =
      immediate(node, "offset") +
      std::max(immediate(node, "offset0"), immediate(node, "offset1")) * access.bytes * access.offsetScale;
  if (access.space == Space::Lds && access.address != nullptr)
    return leastSum(known, {access.address}, offset).value_or(0);
  const std::optional<Value> m0 = known.at(isa::kM0);
  constexpr u32 kAddressBitsOfM0 = 0xffff;
  if (access.form == isa::Form::Counter || !m0 || !m0->isExact() || m0->least > kAddressBitsOfM0) return 0;
  return std::max<i64>(m0->least + offset, 0);
}

void checkLds(const Subject& subject, const KnownValues& known, const Node& node, const MemoryAccess& access,
              Findings& findings) {
  if (node.instruction().findModifier("gds") != nullptr) return;
  const u64 start = leastLdsAddress(known, node, access);
  const bool byAddress = access.space == Space::Lds && access.address != nullptr;
  const u64 end = start + (byAddress ? surelyBeyond(subject, known, node, access.address) : 0) + access.bytes;
  if (byAddress && subject.target.has(Feature::LdsNeedsM0)) checkLdsLimit(known, node, start, findings);

  const u64 fixed = std::max(subject.kernel.descriptor.ldsBytes, subject.kernel.metadata.ldsBytes);
  const auto& dynamic = subject.options.dynamicLdsBytes;
  if (end <= fixed + dynamic.value_or(0)) return;
  // A kernel with dynamic LDS may leave out the access when a launch gives it too little.
  const bool impossible = end > subject.target.ldsBytes || (dynamic && subject.graph.isUnavoidable(node));
  // clang tells of dynamic LDS only in a kernel that has hidden arguments.
  const bool mayHaveMore =
      dynamic.value_or(0) != 0 || subject.object.isCompiled() || declaresDynamicLds(subject.kernel.metadata);
  if (mayHaveMore && !impossible) return;
  // Compilers load for lanes that have no use for the result.
  const bool maySpeculate =
      access.direction == isa::Direction::Load && start + access.bytes <= fixed + dynamic.value_or(0);
  const std::string added =
      dynamic.value_or(0) != 0 ? fmt::format(", and the launch adds {}", dynamic.value_or(0)) : "";
  findings.push_back(
      {.severity = maySpeculate ? subject.errorUnlessCompiled() : Severity::Error,
       .rule = "lds-size",
       .address = node.address,
       .message =
           fmt::format("this needs at least {} bytes of LDS; the kernel declares {}{}", end, fixed, added),
       .fix = impossible || dynamic
                  ? "raise group_segment_fixed_size"
                  : "raise group_segment_fixed_size, or give what the launch adds with --dynamic-lds"});
}

void checkScratch(const Subject& subject, const KnownValues& known, const Node& node,
                  const MemoryAccess& access, Findings& findings) {
  const KernelDescriptor& descriptor = subject.kernel.descriptor;
  if (!descriptor.privateSegment) {
    findings.push_back({.rule = "scratch-size",
                        .address = node.address,
                        .message = "this uses scratch, which the descriptor does not enable",
                        .fix = subject.target.has(Feature::ArchitectedScratch)
                                   ? ".amdhsa_enable_private_segment 1"
                                   : ".amdhsa_system_sgpr_private_segment_wavefront_offset 1"});
    return;
  }
  // A buffer's scalar offset is for the whole wave, and only adds.
  const isa::Operand* scalarPart = access.space == Space::Scratch ? access.base : nullptr;
  const std::optional<u64> start = leastSum(known, {access.address, scalarPart}, immediate(node, "offset"));
  const u64 declared = std::max(descriptor.scratchBytes, subject.kernel.metadata.scratchBytes);
  const u64 end = start.value_or(0) + access.bytes;
  if (descriptor.dynamicStack || end <= declared) return;
  findings.push_back({.rule = "scratch-size",
                      .address = node.address,
                      .message = fmt::format(
                          "this needs at least {} bytes of scratch; the kernel declares {}", end, declared),
                      .fix = "raise private_segment_fixed_size"});
}

}  // namespace

std::optional<i64> argumentOffset(const KnownValues& known, const Node& node) {
  const auto& access = node.effects().memory;
  if (!access ||
      (access->space != Space::Scalar && access->space != Space::Global && access->space != Space::Flat))
    return std::nullopt;
  const isa::Operand* pointer = access->base != nullptr ? access->base : access->address;
  const std::optional<Value> low = known.of(pointer);
  if (!low || low->kind != Value::Kind::KernargLow || known.of(pointer, 1) != Value{Value::Kind::KernargHigh})
    return std::nullopt;
  i64 offset = static_cast<i32>(low->least) + immediate(node, "offset");
  // A constant scalar offset is signed. Before the arguments, only an exact address is surely wrong.
  bool exact = true;
  for (const isa::Operand* part :
       {access->scalarOffset, pointer == access->base ? access->address : nullptr}) {
    const std::optional<Value> value = known.of(part);
    const bool constant = part != nullptr && part->isConstant();
    if (!value || value->kind != Value::Kind::Number || (!constant && static_cast<i32>(value->most) < 0))
      return std::nullopt;
    offset += static_cast<i32>(value->least);
    exact &= value->isExact();
  }
  return offset >= 0 || exact ? std::optional(offset) : std::nullopt;
}

bool reachesScratch(const KnownValues& known, const MemoryAccess& access) {
  return access.space == Space::Scratch ||
         (access.space == Space::Buffer && known.of(access.base, 3) == Value{Value::Kind::ScratchResource});
}

void checkExtents(const Subject& subject, const KnownValues& known, const Node& node, Findings& findings) {
  const auto& access = node.effects().memory;
  if (!access) return;
  if (access->isScalar()) checkScalarAlignment(known, node, *access, findings);
  if (access->space == Space::Lds || access->form == isa::Form::WithLds)
    checkLds(subject, known, node, *access, findings);
  if (reachesScratch(known, *access)) {
    checkScratch(subject, known, node, *access, findings);
  } else if (const std::optional<i64> start = argumentOffset(known, node)) {
    checkArguments(subject, *start, node, *access, findings);
  }
}

}  // namespace gcnkit::check
