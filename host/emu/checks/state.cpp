#include "emu/checks/state.h"

#include "emu/checks/races/global_races.h"
#include "emu/checks/segments.h"
#include "emu/dispatch.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::checks {

LaunchChecks::LaunchChecks(const Dispatch& dispatch)
    : enabled(dispatch.settings.checks == Checks::All),
      arguments(dispatch),
      globalRaces(dispatch.settings.globalRaces ? makeGlobalRaceObserver() : nullptr) {
  observers.assign(dispatch.settings.observers.begin(), dispatch.settings.observers.end());
  if (globalRaces) observers.push_back(globalRaces.get());
  for (Observer* observer : observers) {
    if (observer->followsInstructions()) followers.push_back(observer);
  }
}

GroupChecks::GroupChecks(const Workgroup& group)
    : launch(*group.dispatch().checks),
      zones(group.dispatch().ldsBytes),
      ldsMarks(group.dispatch().ldsBytes),
      ldsRaces(group),
      group_(group) {}

void GroupChecks::start() {
  mayRace = launch.enabled && group_.waveCount() > 1 && group_.dispatch().ldsBytes != 0;
  ldsMarks.start();
  if (mayRace) ldsRaces.start(group_.waveCount());
}

void GroupChecks::startWave(Wave& wave) {
  if (!unsetAtEntry_)
    unsetAtEntry_ =
        launch.enabled ? RegisterMarks::unsetAtEntry(wave, group_.dispatch().kernel.descriptor) : UnitSet{};
  WaveChecks& checks = *wave.checks;
  checks.counts = {};
  checks.marked = nullptr;
  checks.registers.start(*unsetAtEntry_, wave.allLanes);
  checks.scratch.start(wave.allLanes);
  checks.directLoads.clear();
  wave.observesGlobal = !launch.observers.empty() || launch.arguments.lacksArguments();
}

void GroupChecks::signalled(const Wave& wave) {
  if (mayRace) ldsRaces.signalled(wave, *wave.checks->segment->instructions.back());
}

void GroupChecks::passedBarrier(unsigned wave) {
  if (mayRace) ldsRaces.passedBarrier(wave);
}

void GroupChecks::ended(unsigned wave) {
  if (mayRace) ldsRaces.ended(wave);
}

void GroupChecks::finish() {
  if (mayRace) ldsRaces.finish();
}

WaveChecks::WaveChecks(GroupChecks& group, const Dispatch& dispatch)
    : followed(!group.launch.followers.empty()),
      group(group),
      registers(dispatch.kernel.descriptor),
      scratch(dispatch.scratchBytes) {}

}  // namespace gcnkit::emu::checks
