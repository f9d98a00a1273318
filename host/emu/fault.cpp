#include "emu/fault.h"

#include "emu/dispatch.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {

void fail(const Wave& wave, const isa::Instruction& instruction, Outcome outcome, std::string rule,
          std::string message, std::string note, std::string fix) {
  Diagnostic diagnostic{.rule = std::move(rule),
                        .place = wave.group->dispatch().object.place(instruction.address),
                        .message = std::move(message),
                        .fix = std::move(fix)};
  if (!note.empty()) diagnostic.notes.push_back({.message = std::move(note)});
  diagnostic.notes.push_back({.message = "in " + wave.group->describe(wave)});
  throw Fault{outcome, std::move(diagnostic)};
}

void report(const Wave& wave, const isa::Instruction& instruction, std::string_view rule,
            const std::function<Diagnostic()>& describe) {
  Dispatch& dispatch = wave.group->dispatch();
  dispatch.findings.add({instruction.address, rule}, wave.group->index(), [&] {
    Diagnostic diagnostic = describe();
    diagnostic.place = dispatch.object.place(instruction.address);
    diagnostic.notes.push_back({.message = "in " + wave.group->describe(wave)});
    return diagnostic;
  });
}

void warn(const Wave& wave, const isa::Instruction& instruction, std::string_view rule,
          std::string_view message) {
  report(wave, instruction, rule,
         [&] { return Diagnostic{.severity = Severity::Warning, .message = std::string(message)}; });
}

}  // namespace gcnkit::emu
