#pragma once

#include <span>
#include <string>
#include <vector>

#include "instructions/case.h"

namespace gcnkit::cases {

// The cases of one dialect in one code object, since starting clang costs as much as assembling a hundred.
struct Batch {
  std::vector<Case> cases;          // case N is the kernel named kernelName(N)
  std::vector<std::string> errors;  // one for each case that could not be read or assembled
  std::vector<std::byte> codeObject;
};

Batch buildBatch(std::span<const CaseText> texts, const Dialect& dialect);
std::string kernelName(std::size_t index);

}  // namespace gcnkit::cases
