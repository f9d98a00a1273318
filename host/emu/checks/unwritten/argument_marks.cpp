#include "emu/checks/unwritten/argument_marks.h"

#include <algorithm>

#include "emu/checks/state.h"
#include "emu/checks/unwritten/transfers.h"
#include "emu/dispatch.h"

namespace gcnkit::emu::checks {

ArgumentMarks::ArgumentMarks(const Dispatch& dispatch)
    : address_(dispatch.kernarg.address),
      passed_(dispatch.launch.arguments.size()),
      bits_(dispatch.kernarg.size, 0xff) {
  const std::size_t passed = passed_;
  std::fill_n(bits_.begin(), passed, 0);
  for (const KernelArgument& argument : dispatch.kernel.metadata.arguments) {
    if (argument.hidden()) std::fill_n(bits_.begin() + argument.offset, argument.size, 0);
    lacksArguments_ |= !argument.hidden() && argument.offset + argument.size > passed;
  }
}

void ArgumentMarks::loadScalars(Wave& wave, const isa::Instruction& instruction, Slot result, u64 address,
                                unsigned bytes, const AccessSite& allocation) const {
  const u64 offset = address - allocation.first;
  const unsigned inside = std::min<u64>(bytes, allocation.size - offset);
  const bool arguments = allocation.first == address_;
  if (inside == bytes && (!arguments || std::memchr(&bits_[offset], 0xff, bytes) == nullptr)) return;

  const u32 harmless = !wave.checks->guarded ? wave.checks->proof->harmlessDwords(instruction) : 0;
  u32 marks[16] = {};
  if (arguments) std::memcpy(marks, &bits_[offset], inside);
  std::memset(reinterpret_cast<u8*>(marks) + inside, 0xff, bytes - inside);
  for (unsigned dword = 0; dword * 4 < bytes && result + dword < isa::kScc; ++dword) {
    if (marks[dword] == 0 || (harmless >> dword & 1) != 0) continue;
    const u64 junk = offset + dword * 4 + std::countr_zero(marks[dword]) / 8;
    wave.checks->needGuards(wave).setScalar(
        result + dword, marks[dword],
        {&instruction, static_cast<u32>(arguments ? junk : allocation.size),
         arguments ? Origin::Kind::Argument : Origin::Kind::PastEnd});
  }
}

void ArgumentMarks::loadVectors(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses) const {
  MarkRows rows{};
  std::optional<u32> junk;
  forEachLane(addresses.lanes, [&](unsigned lane) {
    const u64 offset = addresses.base + addresses.offsets[lane] - address_;
    for (unsigned byte = 0; offset < bits_.size() && byte < transfer.bytes; ++byte) {
      rows.row(byte / 4)[lane] |= u32{bits_[offset + byte]} << byte % 4 * 8;
      if (!junk && bits_[offset + byte] != 0) junk = offset + byte;
    }
  });
  if (junk)
    markResult(wave, transfer, addresses.lanes, rows, {transfer.instruction, *junk, Origin::Kind::Argument});
}

}  // namespace gcnkit::emu::checks
