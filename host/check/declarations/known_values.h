#pragma once

#include <optional>
#include <vector>

#include "check/declarations/arithmetic.h"
#include "check/register_set.h"

namespace gcnkit::check {

class KnownValues {
 public:
  void set(unsigned index, Value value);
  std::optional<Value> at(unsigned index) const;
  // An operand that is left out is zero.
  std::optional<Value> of(const isa::Operand* operand, unsigned dword = 0) const;

  void step(const Node& node, Arithmetic arithmetic);
  bool join(const KnownValues& other);

 private:
  struct Entry {
    unsigned index;
    Value value;
    bool inAllLanes;  // and not only in those that are active
  };
  Sources sourcesOf(const Node& node, unsigned dword) const;
  void changeLanes(const Node& node);
  template <class Predicate>
  bool forgetIf(Predicate isLost);
  void forget(unsigned first, unsigned end);

  std::vector<Entry> entries_;
  RegisterSet known_;
  bool indexing_ = false;  // s_set_gpr_idx_on may be in force
  bool masked_ = false;    // EXEC may have been written
};

}  // namespace gcnkit::check
