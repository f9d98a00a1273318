#include "isa/effects.h"

#include <fmt/core.h>

#include "isa/effects_builder.h"

namespace gcnkit::isa {
namespace {

std::string numbered(std::string_view file, unsigned first, unsigned count) {
  return count == 1 ? fmt::format("{}{}", file, first)
                    : fmt::format("{}[{}:{}]", file, first, first + count - 1);
}

std::string named(const std::string& name, unsigned part, unsigned count) {
  return count > 1 ? name : name + (part == 0 ? "_lo" : "_hi");
}

}  // namespace

std::string registerName(unsigned first, unsigned count) {
  if (first >= kFirstAgpr) return numbered("a", first - kFirstAgpr, count);
  if (first >= kFirstVgpr) return numbered("v", first - kFirstVgpr, count);
  if (first >= kScc) return "scc";
  if (first >= kXnackMask) return named("xnack_mask", first - kXnackMask, count);
  if (first >= kFlatScratch) return named("flat_scratch", first - kFlatScratch, count);
  if (first >= kExec) return named("exec", first - kExec, count);
  if (first >= kM0) return "m0";
  if (first >= kTtmp) return numbered("ttmp", first - kTtmp, count);
  if (first >= kVcc) return named("vcc", first - kVcc, count);
  return numbered("s", first, count);
}

const Access* Effects::read(Purpose purpose) const {
  const auto found = std::ranges::find(reads, purpose, &Access::purpose);
  return found == reads.end() ? nullptr : &*found;
}

Access* EffectsBuilder::add(std::vector<Access>& list, unsigned position, Purpose purpose) const {
  if (position >= operands()) return nullptr;
  const Operand& operand = instruction.operands[position];
  unsigned first = operand.index;
  unsigned count = operand.count;
  unsigned end = kScalarRegisters;
  if (operand.isVector()) {
    const unsigned file = operand.kind == OperandKind::Vgpr ? kFirstVgpr : kFirstAgpr;
    first += file;
    end = file + 256;
  } else if (operand.symbol == "src_vccz" || operand.symbol == "src_execz") {
    first = operand.symbol == "src_vccz" ? kVcc : kExec;
    count = maskDwords;
  } else if (operand.kind != OperandKind::Sgpr) {
    return nullptr;
  }
  if (first >= end) return nullptr;
  list.push_back({.first = static_cast<u16>(first),
                  .count = static_cast<u8>(std::min(count, end - first)),
                  .purpose = purpose,
                  .operand = static_cast<i8>(position),
                  .half = operand.half,
                  .second = second});
  return &list.back();
}

Effects effectsOf(const Instruction& instruction, const Target& target, unsigned waveSize) {
  Effects effects;
  effects.reads.reserve(instruction.operands.size() + 1);
  EffectsBuilder builder{instruction, target, waveSize / 32, effects};
  if (!describeVector(builder) && !describeMemory(builder)) describeScalar(builder);
  if (instruction.second) {
    EffectsBuilder second{*instruction.second, target, waveSize / 32, effects, true};
    describeVector(second);
  }
  return effects;
}

}  // namespace gcnkit::isa
