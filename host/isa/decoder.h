#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "isa/instruction.h"
#include "target/target.h"

namespace gcnkit::isa {

// LLVM's disassembler crashes on some invalid encodings, so decode() puts in signal handlers, and puts the
// program's own back afterwards. Holding one of these over many calls saves the system calls.
class CrashGuard {
 public:
  CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();
};

// Decodes the instruction that starts `code`, through LLVM's disassembler. Nothing if the bytes are not an
// instruction of the target. Several threads may call it.
std::optional<Instruction> decode(const Target& target, unsigned waveSize, std::span<const std::byte> code,
                                  u64 address);

}  // namespace gcnkit::isa
