#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "isa/instruction.h"
#include "object/code_object.h"

namespace gcnkit::test {

struct Mutant {
  std::string change;  // "deleted", or what the instruction has become
  std::vector<std::byte> bytes;
};

// Makes copies of a code object that each have one wait or nop deleted, or weakened by one.
class Mutator {
 public:
  struct Site {
    isa::Instruction instruction;
    std::set<const Kernel*> kernels;  // that reach it
  };

  explicit Mutator(const CodeObject& object);

  const std::map<u64, Site>& sites() const { return sites_; }  // every instruction, by address
  bool isWaitOrNop(const Site& site) const;
  std::vector<Mutant> mutantsOf(const Site& site) const;

 private:
  bool alignsLoop(u64 address) const;
  Mutant deleted(const Site& site) const;
  std::vector<Mutant> weakened(const Site& site) const;
  template <class Word>
  void add(std::vector<std::byte>& bytes, u64 address, i64 change) const;
  std::size_t offsetOf(u64 address) const { return object_.codeAt(address).data() - object_.bytes().data(); }

  const CodeObject& object_;
  std::map<u64, Site> sites_;
};

}  // namespace gcnkit::test
