#include <fmt/core.h>

#include "emu/checks/hooks.h"
#include "emu/checks/state.h"
#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/program.h"
#include "emu/workgroup.h"

// Static rules again, for addresses that only a launch shows.
namespace gcnkit::emu::checks {

// Elsewhere it may be meant, to load the dword that holds a byte.
void onMisalignedScalar(const Wave& wave, const isa::Instruction& instruction, u64 address) {
  if (!wave.checks->group.launch.enabled) return;
  const bool inArguments = wave.group->dispatch().kernarg.holds(address, 1);
  report(wave, instruction, "scalar-alignment", [&] {
    return Diagnostic{
        .severity = inArguments ? Severity::Error : Severity::Warning,
        .message = fmt::format("the address is misaligned, and the card drops its low bits: {} reaches {:#x}",
                               instruction.mnemonic, address),
        .fix = "give the offset in bytes; for a part of a dword, clear the low bits, load it all and shift"};
  });
}

void onNewWrite(Wave& wave, const Transfer& transfer, u64 address) {
  const Dispatch& dispatch = wave.group->dispatch();
  const std::pair<const Allocation*, const char*> constants[] = {
      {&dispatch.kernarg, "the kernel's arguments"},
      {&dispatch.packet, "the dispatch packet"},
      {&dispatch.queue, "the queue"}};
  for (const auto& [allocation, name] : constants) {
    if (!allocation->holds(address, 1) || !wave.checks->group.launch.enabled) continue;
    wave.sites[transfer.site].size = 0;  // so that the next write comes here too
    report(wave, *transfer.instruction, "argument-store", [&] {
      return Diagnostic{.message = fmt::format("this writes to byte {} of {}, which a kernel may only read",
                                               address - allocation->address, name),
                        .fix = "load a pointer from the arguments, and store through that"};
    });
  }
}

// The static rule asks only for vmcnt there, since all of global memory is reached by flat accesses.
void onFlatLds(const Wave& wave, const Transfer& transfer) {
  const bool returns = transfer.direction == isa::Direction::Load || transfer.returned != 0;
  if (!returns || !wave.checks->group.launch.enabled) return;
  const Dispatch& dispatch = wave.group->dispatch();
  const u64 use = dispatch.program.loadRoles.of(transfer.instruction->address).earlyUse;
  if (use == 0) return;
  report(wave, *transfer.instruction, "wait", [&] {
    return Diagnostic{.message = "this load reaches LDS, and its result is read with no wait for lgkmcnt",
                      .notes = {{dispatch.object.place(use), "read here"}},
                      .fix = "s_waitcnt vmcnt(0) lgkmcnt(0)"};
  });
}

}  // namespace gcnkit::emu::checks
