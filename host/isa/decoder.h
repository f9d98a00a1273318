#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "isa/instruction.h"
#include "target/target.h"

namespace gcnkit::isa {

// Decodes the instruction that starts `code`, through LLVM's disassembler. Nothing if the bytes are not an
// instruction of the target. Several threads may call it.
std::optional<Instruction> decode(const Target& target, unsigned waveSize, std::span<const std::byte> code,
                                  u64 address);

}  // namespace gcnkit::isa
