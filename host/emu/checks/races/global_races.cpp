#include "emu/checks/races/global_races.h"

#include <fmt/core.h>

#include <mutex>
#include <unordered_map>

#include "emu/checks/races/report_race.h"
#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::checks {
namespace {

using isa::Direction;

// Whether it goes past the compute unit's own cache, as a flag's load or an atomic that returns must.
bool isCoherent(const isa::Instruction& instruction) {
  return std::ranges::any_of(instruction.modifiers, [](const isa::Modifier& modifier) {
    return modifier.name == "glc" || modifier.name == "sc1" || modifier.value.ends_with("ATOMIC_RETURN") ||
           modifier.value == "SCOPE_DEV" || modifier.value == "SCOPE_SYS";
  });
}

// A workgroup keeps one time instead of a clock for every other group. That orders more than its flags really
// do, so a race can be missed but none is made up.
class GlobalRaces final : public Observer {
 public:
  void onAccess(const Wave& wave, const MemoryEvent& event) override {
    if (event.region != Region::Global) return;
    const bool atomic = event.direction == Direction::Atomic;
    const bool synchronises = atomic || (event.direction == Direction::Load && isCoherent(event.instruction));
    const std::lock_guard guard(lock_);
    const Visit visit{wave, event, groupOf(wave), ++time_, synchronises};
    forEachLane(event.addresses.lanes, [&](unsigned lane) {
      const u64 first = event.address(lane);
      for (u64 dword = first / 4; dword * 4 < first + event.bytes; ++dword) {
        const u64 from = std::max(first, dword * 4) - dword * 4;
        const u64 to = std::min(first + event.bytes, dword * 4 + 4) - dword * 4;
        touch(visit, lane, dword, (1U << to) - (1U << from));
      }
    });
  }

 private:
  struct Group {
    std::array<u32, 3> id;
    u64 released = 0;  // the time of its latest write that another group has acquired
    u64 acquired = 0;  // the time of the latest write that it has acquired
  };
  struct Past {
    const isa::Instruction* instruction = nullptr;
    Group* group = nullptr;
    u64 time : 58 = 0;
    u64 bytes : 4 = 0;
    u64 direction : 2 = 0;
  };
  struct Cell {
    Past write;
    Past read;
  };
  struct Visit {
    const Wave& wave;
    const MemoryEvent& event;
    Group& group;
    u64 time;
    bool synchronises;
  };
  static constexpr u64 kCellsOfPage = 256;

  Group& groupOf(const Wave& wave) {
    return groups_.try_emplace(wave.group->index(), wave.group->id()).first->second;
  }

  Cell& cellOf(u64 dword) {
    if (dword / kCellsOfPage != lastPage_.first)
      lastPage_ = {dword / kCellsOfPage, pages_[dword / kCellsOfPage].data()};
    return lastPage_.second[dword % kCellsOfPage];
  }

  void touch(const Visit& visit, unsigned lane, u64 dword, unsigned bytes) {
    Cell& cell = cellOf(dword);
    const Direction direction = visit.event.direction;
    const Past& write = cell.write;
    if (visit.synchronises && write.group != nullptr && (write.bytes & bytes) != 0) {
      // A plain store that an atomic meets may have been an unlock, so it is no race either.
      write.group->released = std::max<u64>(write.group->released, write.time);
      visit.group.acquired = std::max<u64>(visit.group.acquired, write.time);
    }
    const auto races = [&](const Past& past) {
      return (past.bytes & bytes) != 0 && past.group != &visit.group &&
             (past.time > past.group->released || past.time > visit.group.acquired);
    };
    const bool plainWrite = static_cast<Direction>(write.direction) == Direction::Store;
    if (!visit.synchronises && (plainWrite || direction == Direction::Store) && races(write)) {
      reportRace(visit, write, lane, dword * 4 + std::countr_zero(write.bytes & bytes));
    } else if (direction == Direction::Store && races(cell.read)) {
      reportRace(visit, cell.read, lane, dword * 4 + std::countr_zero(cell.read.bytes & bytes));
    }

    // The first reader is kept, so that the last one's own store still meets it.
    Past& past = direction == Direction::Load ? cell.read : cell.write;
    if (direction == Direction::Load && (visit.synchronises || races(past))) return;
    const unsigned earlier =
        past.group == &visit.group && past.instruction == &visit.event.instruction ? past.bytes : 0;
    past = {&visit.event.instruction, &visit.group, visit.time, bytes | earlier, static_cast<u64>(direction)};
  }

  static bool storesSame(const MemoryEvent& event, unsigned lane) {
    const auto* now = reinterpret_cast<const u8*>(event.address(lane));
    for (unsigned byte = 0; byte < event.bytes; ++byte) {
      if (now[byte] != static_cast<u8>(event.data[byte / 4 * kRow + lane] >> byte % 4 * 8)) return false;
    }
    return true;
  }

  static void reportRace(const Visit& visit, const Past& past, unsigned lane, u64 address) {
    const MemoryEvent& event = visit.event;
    const auto direction = static_cast<Direction>(past.direction);
    const bool same =
        event.direction == Direction::Store && direction == Direction::Store && storesSame(event, lane);
    report(visit.wave, event.instruction, same ? "global-same-value" : "global-race", [&] {
      const Dispatch& dispatch = visit.wave.group->dispatch();
      const Allocation buffer = dispatch.find(address).value_or(Allocation{});
      const std::string argument = dispatch.argumentPointingInto(buffer);
      const auto [x, y, z] = past.group->id;
      const std::string other = fmt::format("workgroup ({}, {}, {}) {}", x, y, z, verbOf(direction));
      return Diagnostic{
          .severity = same ? Severity::Warning : Severity::Error,
          .message = fmt::format("lane {} {} byte {} of {}, which {} with nothing to order them{}", lane,
                                 verbOf(event.direction), address - buffer.address,
                                 argument.empty() ? "a buffer" : "argument " + argument, other,
                                 same ? "; both store the same value" : ""),
          .notes = {{dispatch.object.place(past.instruction->address), other + " it here"}},
          .fix = "use an atomic, or split the work into two launches"};
    });
  }

  std::mutex lock_;
  u64 time_ = 0;
  std::unordered_map<u64, Group> groups_;
  std::unordered_map<u64, std::array<Cell, kCellsOfPage>> pages_;
  std::pair<u64, Cell*> lastPage_{~u64{0}, nullptr};
};

}  // namespace

std::unique_ptr<Observer> makeGlobalRaceObserver() { return std::make_unique<GlobalRaces>(); }

}  // namespace gcnkit::emu::checks
