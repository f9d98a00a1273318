#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "check/diagnostic.h"
#include "object/code_object.h"

namespace gcnkit {

struct CheckOptions {
  bool pedantic = false;                         // list every warning, and spare waits and nops too
  std::optional<std::uint32_t> dynamicLdsBytes;  // where the launch is known
};

struct CheckResult {
  std::vector<Diagnostic> diagnostics;  // one for each site, in order of address
  std::size_t instructions = 0;

  bool hasErrors() const;
};

// Applies the rules of docs/checks.md that need no device. Several threads may call it.
CheckResult checkKernel(const CodeObject& object, const Kernel& kernel, const CheckOptions& options = {});

}  // namespace gcnkit
