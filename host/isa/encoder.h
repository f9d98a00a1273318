#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "target/target.h"

namespace gcnkit::isa {

struct EncoderOptions {
  TargetId target;
  unsigned waveSize = 64;
  bool registerHalves = false;  // takes v0.l, where the target has that; clang by default does not
};

struct Encoded {
  struct Error {
    unsigned line;  // 0 if it has none
    unsigned column;
    std::string message;
    std::string quote;
  };
  std::string objectFile;  // relocatable, and empty after an error
  std::vector<Error> errors;

  // Empty if there is no such section.
  std::string_view section(std::string_view name) const;
};

// LLVM's assembler in this process, which is many times quicker to start than clang. Nothing limits its time
// or memory, so a user's directives go to assemble() instead. Several threads may call it.
Encoded encode(std::string_view source, const EncoderOptions& options);

}  // namespace gcnkit::isa
