#pragma once

#include <array>
#include <bitset>
#include <string>
#include <unordered_map>
#include <vector>

#include "cli/disasm/labels.h"
#include "isa/instruction.h"

namespace gcnkit::cli {

// What some bytes of code are, wherever they stand.
struct Form {
  enum class Role { Other, Branch, GetPc, ExtendPc, AddLow, AddHigh, Descriptor };

  std::span<const std::byte> bytes;
  std::string text;    // empty if they are no instruction
  bool exact = false;  // whether the text assembles to these very bytes
  Role role = Role::Other;
  unsigned sgpr = 0;          // that a step of an address changes
  std::int64_t constant = 0;  // that it adds; or a branch's distance from its own start
  std::bitset<isa::kScalarRegisters> writes;
};

struct CodeLine {
  const Form* form;
  std::string symbolic;  // its text with a label in place of a distance, if it has one
};

// Reads the executable sections of one code object.
class CodeReader {
 public:
  CodeReader(const Layout& layout, Labels& labels);

  // The lines cover the section, and point into this reader.
  std::vector<CodeLine> read(const Layout::Section& section);

 private:
  const Form& formAt(std::span<const std::byte> code, unsigned waveSize);
  void nameAddress(std::uint64_t pc, std::span<CodeLine> following, unsigned pair);

  const Layout& layout_;
  Labels& labels_;
  std::array<std::unordered_map<std::string_view, Form>, 2> forms_;  // in waves of 32 and 64
  std::vector<Form*> unchecked_;
  std::map<std::uint64_t, Form> descriptors_;  // by address: some authors leave theirs in .text
};

}  // namespace gcnkit::cli
