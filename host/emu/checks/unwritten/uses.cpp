#include "emu/checks/unwritten/uses.h"

#include <fmt/core.h>

#include "emu/checks/state.h"
#include "emu/checks/unwritten/transfers.h"
#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::checks {
namespace {

using isa::Purpose;

std::string describe(const Origin& origin, const Dispatch& dispatch) {
  switch (origin.kind) {
    case Origin::Kind::Register:
      return fmt::format("it comes from {}, which is read here before anything writes it",
                         isa::registerName(origin.where));
    case Origin::Kind::Lds:
      return fmt::format("it is loaded here from LDS address {:#x}, which nothing had written", origin.where);
    case Origin::Kind::Scratch:
      return fmt::format("it is loaded here from scratch address {:#x}, which nothing had written",
                         origin.where);
    case Origin::Kind::Argument:
      return fmt::format("it is loaded here from byte {} of the arguments, and the host passed {} bytes",
                         origin.where, dispatch.launch.arguments.size());
    case Origin::Kind::PastEnd: break;
  }
  return fmt::format("it is loaded here from past the end of an allocation of {} bytes", origin.where);
}

// `lanes` is 0 for a scalar register.
void reportUse(Wave& wave, const Site& site, unsigned index, u64 lanes, std::string_view use) {
  const Dispatch& dispatch = wave.group->dispatch();
  const Origin origin = wave.checks->registers.originOf(index);
  // A compiler leaves a register unset where the source leaves a value undefined, which libraries do on
  // purpose: in a struct's padding, or in the lanes past the end of a tile.
  const bool undefined = origin.kind == Origin::Kind::Register && dispatch.object.isCompiled();
  report(wave, site.instruction, undefined ? "undefined" : "unwritten", [&] {
    const std::string which =
        lanes == 0 || lanes == wave.exec() ? ""
        : std::has_single_bit(lanes)
            ? fmt::format(" in lane {}", std::countr_zero(lanes))
            : fmt::format(" in lane {} and {} more", std::countr_zero(lanes), std::popcount(lanes) - 1);
    Diagnostic diagnostic{
        .severity = undefined ? Severity::Warning : Severity::Error,
        .message = fmt::format(
            "{} {}, but {}{}", isa::registerName(index), use,
            origin.reader == nullptr ? "nothing has written it" : "holds an unwritten value", which)};
    if (origin.reader != nullptr)
      diagnostic.notes.push_back({dispatch.object.place(origin.reader->address), describe(origin, dispatch)});
    return diagnostic;
  });
}

// Reports the first marked register, if there is one.
bool checkRead(Wave& wave, const Site& site, const Touch& read, u64 lanes, std::string_view use) {
  RegisterMarks& marks = wave.checks->registers;
  for (unsigned index = read.first; index < read.end(); ++index) {
    if (marks.markedHalves(index) == 0) continue;
    const u64 marked = read.isScalar() ? 0 : marks.row(index).lanes(read.halves) & lanes;
    if (!read.isScalar() && marked == 0) continue;
    reportUse(wave, site, index, marked, use);
    return true;
  }
  return false;
}

// One clean bit that is set decides a branch on zero by itself.
void checkCondition(Wave& wave, const Site& site, const Touch& read) {
  RegisterMarks& marks = wave.checks->registers;
  const u64 value = read.count == 2 ? wave.read64(read.first) : wave.file[read.first];
  if ((value & ~marks.mask(read.first, read.count)) != 0) return;
  if (!checkRead(wave, site, read, 0, "decides a branch")) return;
  // All that follows depends on the branch, and one report is enough.
  for (unsigned index = read.first; index < read.end(); ++index) marks.setScalar(index, 0, {});
}

// Null where a mark does no harm, or where only the addresses can tell.
const char* useOf(const isa::MemoryAccess& access, Purpose purpose) {
  const bool stores = access.direction != isa::Direction::Load;
  switch (purpose) {
    case Purpose::Address: return "is an address";
    case Purpose::Resource: return "is in a buffer resource";
    case Purpose::Control: return access.form == isa::Form::Counter ? nullptr : "steers this access";
    case Purpose::ActiveLanes:
      return stores && access.space != isa::Space::Scratch ? "chooses the lanes that store" : nullptr;
    case Purpose::Data:
      return access.isScalar() && access.space != isa::Space::ScalarScratch ? "is stored to global memory"
                                                                            : nullptr;
    default: return nullptr;
  }
}

}  // namespace

void checkUses(Wave& wave, const Site& site) {
  const isa::Effects& effects = site.facts.effects;
  if (!effects.memory && effects.flow == isa::Flow::Next) return;
  for (const Touch& read : site.facts.reads) {
    if (read.purpose == Purpose::Condition) {
      checkCondition(wave, site, read);
    } else if (!effects.memory) {
      checkRead(wave, site, read, 0, "is a jump's target");
    } else if (const char* use = useOf(*effects.memory, read.purpose)) {
      const bool happens =
          effects.memory->isScalar() || wave.exec() != 0 || read.purpose == Purpose::ActiveLanes;
      if (happens && checkRead(wave, site, read, wave.exec(), use)) return;
    }
  }
}

void checkStored(Wave& wave, const Site& site, const Transfer& transfer, u64 lanes) {
  constexpr std::string_view kUse = "is stored to global memory";
  const std::optional<isa::MemoryAccess>& access = site.facts.effects.memory;
  if (!access || access->isScalar()) return;
  if (access->components != 0 || access->direction == isa::Direction::Atomic) {
    for (const Touch& read : site.facts.reads) {
      if (read.purpose == Purpose::Data && checkRead(wave, site, read, lanes, kUse)) return;
    }
    return;
  }
  MarkRows rows;
  if (const std::optional<unsigned> first = marksOfData(wave, transfer, lanes, rows)) {
    const auto [dword, marked] = rows.firstMarked(wave, transfer.bytes, lanes);
    reportUse(wave, site, *first + dword, marked, kUse);
  }
}

}  // namespace gcnkit::emu::checks
