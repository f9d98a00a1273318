#pragma once

#include <optional>
#include <vector>

#include "check/graph.h"
#include "check/register_set.h"

namespace gcnkit::check {

// How an unset value in a source gets into a result. Compilers leave unset what cannot matter, so where in
// doubt a result counts as set.
enum class Spread : u8 {
  None,
  EachDword,  // a move
  EachHalf,   // of a lane mask, by bitwise logic
  Upwards,    // 64-bit sums and short shifts to the left: each dword of the result needs those up to its own
  Matrix,     // each dword of C goes to its own
  AnyDword,   // it needs all the bits
  AnySource,
  AllSources,  // a choice between them, which may never fall on the unset one
};
Spread spreadOf(const Decoded& decoded);

// The registers whose values come, on every path, from a register that nothing set.
class UnsetRegisters {
 public:
  struct Origin {
    unsigned index = 0;            // the register that nothing set
    const Node* reader = nullptr;  // what read it, if the value has moved since
    bool pastArguments = false;    // instead, `reader` loaded it from past the kernel's arguments
  };

  UnsetRegisters() { unset_.set(); }

  // Says that lanes in both halves of EXEC are active. That holds until EXEC is written.
  void markAllLanesActive() { allLanesActive_ = true; }

  void markSet(unsigned first, unsigned count);
  void markUnset(unsigned index, const Origin& origin);
  // The first unset register of the access.
  std::optional<unsigned> firstIn(const isa::Access& access) const;
  Origin originOf(unsigned index) const;

  void step(const Node& node, Spread spread);
  bool join(const UnsetRegisters& other);

 private:
  struct Derived {
    unsigned index;
    Origin origin;
  };
  std::optional<Origin> originOfResult(const Node& node, Spread spread, const isa::Access& write,
                                       unsigned dword) const;

  std::optional<unsigned> firstThatMatters(const isa::Access& read, Spread spread, const isa::Access& write,
                                           unsigned dword) const;

  RegisterSet unset_;
  bool allLanesActive_ = false;
  std::vector<Derived> derived_;  // of the unset registers, those that have been written
};

}  // namespace gcnkit::check
