#pragma once

#include <bitset>

#include "isa/effects.h"

namespace gcnkit::check {

struct RegisterSet : std::bitset<isa::kRegisters> {
  void assign(unsigned first, unsigned end, bool value) {
    for (unsigned index = first; index < end; ++index) (*this)[index] = value;
  }
  void add(const isa::Access& access) { assign(access.first, access.end(), true); }
  bool meets(const isa::Access& access) const {
    for (unsigned index = access.first; index < access.end(); ++index) {
      if ((*this)[index]) return true;
    }
    return false;
  }
  bool meetsAny(const isa::Effects& effects) const {
    for (const auto* accesses : {&effects.reads, &effects.writes}) {
      for (const isa::Access& access : *accesses) {
        if (meets(access)) return true;
      }
    }
    return false;
  }
};

}  // namespace gcnkit::check
