#pragma once

#include <functional>
#include <string>

#include "check/diagnostic.h"
#include "emu/outcome.h"
#include "emu/wave.h"

namespace gcnkit::emu {

// Stops the launch. The message gains the instruction's place, and a note that names the wave.
[[noreturn]] void fail(const Wave& wave, const isa::Instruction& instruction, Outcome outcome,
                       std::string rule, std::string message, std::string note = {}, std::string fix = {});

// The launch goes on, and reports each instruction and rule once. The rule is a string literal.
void report(const Wave& wave, const isa::Instruction& instruction, std::string_view rule,
            const std::function<Diagnostic()>& describe);
void warn(const Wave& wave, const isa::Instruction& instruction, std::string_view rule,
          std::string_view message);

}  // namespace gcnkit::emu
