#pragma once

#include <memory>
#include <optional>
#include <vector>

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
  void passedBarrier(unsigned wave);
  void ended(unsigned wave);
  // When the group has ended or been stopped.
  void finish();

  const LaunchChecks& launch;
  const Zones zones;
  LdsMarks ldsMarks;
  LdsRaces ldsRaces;
  bool mayRace = false;

 private:
  const Workgroup& group_;
  std::optional<UnitSet> unsetAtEntry_;
};

struct WaveChecks {
  WaveChecks(GroupChecks& group, const Dispatch& dispatch);

  Counts counts;
  const Segment* segment = nullptr;  // the running one
  const Site* marked = nullptr;      // the running memory instruction, if its registers have marks
  bool followed;
  u64 goodResource = ~u64{0};  // what last passed onResource()
  GroupChecks& group;
  RegisterMarks registers;
  ScratchMarks scratch;
  DirectLoads directLoads;
};

}  // namespace gcnkit::emu::checks
