#pragma once

#include <algorithm>
#include <initializer_list>

#include "isa/effects.h"

namespace gcnkit::isa {

// What the effects_*.cpp files share. Operands that are not registers are passed over.
struct EffectsBuilder {
  using Names = std::initializer_list<std::string_view>;

  const Instruction& instruction;
  const Target& target;
  unsigned maskDwords;
  Effects& effects;
  bool second = false;

  std::string_view name() const { return instruction.mnemonic; }
  unsigned operands() const { return instruction.operands.size(); }
  bool startsWith(Names prefixes) const {
    return std::ranges::any_of(prefixes, [&](auto prefix) { return name().starts_with(prefix); });
  }
  bool contains(Names parts) const {
    return std::ranges::any_of(parts, [&](auto part) { return name().find(part) != std::string_view::npos; });
  }

  void read(unsigned operand, Purpose purpose) { add(effects.reads, operand, purpose); }
  void readFrom(unsigned operand, Purpose purpose) {
    while (operand < operands()) read(operand++, purpose);
  }
  // Null if the operand is no register.
  Access* write(unsigned operand, Purpose purpose = Purpose::Result) {
    return add(effects.writes, operand, purpose);
  }
  void readImplicit(u16 first, unsigned count, Purpose purpose) {
    effects.reads.push_back({first, static_cast<u8>(count), purpose});
    effects.reads.back().second = second;
  }
  void writeImplicit(u16 first, unsigned count, Purpose purpose = Purpose::Flag) {
    effects.writes.push_back({first, static_cast<u8>(count), purpose});
  }
  void readExec() { readImplicit(kExec, maskDwords, Purpose::ActiveLanes); }
  void readM0() { readImplicit(kM0, 1, Purpose::Control); }

 private:
  Access* add(std::vector<Access>& list, unsigned position, Purpose purpose) const;
};

// Each returns whether the instruction is one of its own.
bool describeMemory(EffectsBuilder& builder);
bool describeVector(EffectsBuilder& builder);
void describeScalar(EffectsBuilder& builder);

}  // namespace gcnkit::isa
