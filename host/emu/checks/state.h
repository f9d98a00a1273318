#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "emu/checks/proof/proof.h"
#include "emu/checks/races/direct_loads.h"
#include "emu/checks/races/lds_races.h"
#include "emu/checks/site.h"
#include "emu/checks/unwritten/argument_marks.h"
#include "emu/checks/unwritten/lds_marks.h"
#include "emu/checks/unwritten/scratch_marks.h"
#include "emu/observer.h"

// What the checks keep for a launch, a workgroup and a wave. None of it exists unless the launch has all
// checks or an observer.
namespace gcnkit::emu::checks {

struct Segment;

struct LaunchChecks {
  explicit LaunchChecks(const Dispatch& dispatch);

  bool enabled;  // false if this is here only for an observer
  bool observesGlobal;
  ArgumentMarks arguments;
  std::unique_ptr<Observer> globalRaces;
  std::vector<Observer*> observers;
  std::vector<Observer*> followers;  // those of them that follow instructions
};

// Like a Workgroup, it serves many groups in turn.
class GroupChecks {
 public:
  explicit GroupChecks(const Workgroup& group);

  void start();
  // Once the wave has its entry state.
  void startWave(Wave& wave);
  void signalled(const Wave& wave);
  void passedBarrier(unsigned wave) {
    if (mayRace) ldsRaces.passedBarrier(wave);
  }
  void ended(unsigned wave) {
    if (mayRace) ldsRaces.ended(wave);
  }
  // When the group has ended or been stopped.
  void finish(bool stopped);
  // The group has read marks in LDS, or overtaken a load into it.
  void distrust() { mayVouch_ = false; }

  const LaunchChecks& launch;
  LdsMarks ldsMarks;
  LdsRaces ldsRaces;
  bool mayRace = false;
  bool loadedMarks = false;  // so that its waves may need guards

 private:
  struct Entry {
    UnitSet unset{};
    const Proof* proof;
    const Block* unguarded = nullptr;
  };

  Entry findEntry(const Wave& wave) const;

  const Workgroup& group_;
  // One group with no conflict and no marks in LDS vouches for all that are proved to repeat its accesses.
  bool mayVouch_ = false;
  bool isVouchedFor_ = false;
  bool watchesLds_ = false;
  const Block* barrierBlock_ = nullptr;  // from which a wave last signalled
  Directions afterBarrier_ = 0;
  std::optional<Entry> entries_[2];  // of a wave that starts with some lanes, and with all
};

struct WaveChecks {
  WaveChecks(GroupChecks& group, const Dispatch& dispatch);

  // Before a load gives marks to registers.
  RegisterMarks& needGuards(const Wave& wave);

  const Proof* proof = nullptr;
  bool guarded = true;            // if not, its registers count as clean
  bool watchesLdsClosely = true;  // for observers, or to count what is in flight
  // These two are kept only while it does.
  Counts counts;
  const Segment* segment = nullptr;  // the running one

  const Site* marked = nullptr;  // the running memory instruction, if its registers have marks
  bool followed;
  u64 goodResource = ~u64{0};  // what last passed onResource()
  GroupChecks& group;
  RegisterMarks registers;
  ScratchMarks scratch;
  DirectLoads directLoads;
};

inline void GroupChecks::signalled(const Wave& wave) {
  if (!mayRace) return;
  const Proof* proof = wave.checks->proof;
  if (!proof->finishesLds) return ldsRaces.signalled(wave);
  if (proof->epochs.empty()) return;
  if (std::exchange(barrierBlock_, wave.next) != wave.next)
    afterBarrier_ = proof->afterBarrier(wave.next->address);
  ldsRaces.announce(wave.indexInGroup, afterBarrier_);
}

// Whether the access may reach LDS, scratch or, as a scalar load, the junk after arguments.
bool mayMeetMarks(const isa::Effects& effects, const KernelDescriptor& descriptor);

}  // namespace gcnkit::emu::checks
