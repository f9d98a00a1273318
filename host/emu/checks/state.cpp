#include "emu/checks/state.h"

#include "emu/checks/races/global_races.h"
#include "emu/checks/segments.h"
#include "emu/dispatch.h"
#include "emu/program.h"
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
  observesGlobal = !observers.empty() || arguments.lacksArguments();
}

GroupChecks::GroupChecks(const Workgroup& group)
    : launch(*group.dispatch().checks),
      ldsMarks(group.dispatch().ldsBytes),
      ldsRaces(group, group.dispatch().ldsBytes),
      group_(group) {}

void GroupChecks::start() {
  const Dispatch& dispatch = group_.dispatch();
  mayVouch_ = group_.size() == dispatch.launch.groupSize;
  watchesLds_ = launch.enabled && dispatch.ldsBytes != 0 && !(mayVouch_ && isVouchedFor_);
  mayRace = watchesLds_ && group_.waveCount() > 1;
  loadedMarks = false;
  ldsMarks.start(watchesLds_);
  ldsRaces.start(group_.waveCount(), mayRace);
}

GroupChecks::Entry GroupChecks::findEntry(const Wave& wave) const {
  const Dispatch& dispatch = group_.dispatch();
  static const Proof kNothing;
  Entry entry{.proof = &kNothing};
  if (!launch.enabled) return entry;
  entry.unset = RegisterMarks::unsetAtEntry(wave, dispatch.kernel.descriptor);
  if (launch.observesGlobal) return entry;
  Program& program = dispatch.program;
  entry.proof =
      &program.proofs.find(program.settingFor(wave.mode), entry.unset, wave.exec() == wave.allLanes);
  entry.unset = entry.proof->readUnset.value_or(entry.unset);
  if (entry.proof->keepsMarksHarmless)
    entry.unguarded = program.block(wave.next->address, wave.mode, Checking::Handovers);
  return entry;
}

void GroupChecks::startWave(Wave& wave) {
  std::optional<Entry>& entry = entries_[wave.exec() == wave.allLanes];
  if (!entry) entry = findEntry(wave);
  wave.observesGlobal = launch.observesGlobal;
  mayVouch_ &= entry->proof->repeatsLds;
  WaveChecks& checks = *wave.checks;
  checks.proof = entry->proof;
  checks.watchesLdsClosely = launch.observesGlobal || (watchesLds_ && !entry->proof->finishesLds);
  checks.guarded = entry->unguarded == nullptr || checks.watchesLdsClosely;
  if (!checks.guarded) wave.next = entry->unguarded;
  checks.counts = {};
  checks.segment = nullptr;
  checks.marked = nullptr;
  if (checks.guarded) checks.registers.start(entry->unset, wave.allLanes);
  checks.scratch.start(wave.allLanes);
  checks.directLoads.clear();
  if (mayRace) ldsRaces.startWave(wave.indexInGroup, checks.counts);
}

void GroupChecks::finish(bool stopped) {
  if (mayRace) ldsRaces.finish();
  isVouchedFor_ |= mayVouch_ && !stopped && !ldsRaces.foundConflict();
}

WaveChecks::WaveChecks(GroupChecks& group, const Dispatch& dispatch)
    : followed(!group.launch.followers.empty()),
      group(group),
      registers(dispatch.kernel.descriptor),
      scratch(dispatch.scratchBytes) {}

RegisterMarks& WaveChecks::needGuards(const Wave& wave) {
  if (!std::exchange(guarded, true)) {
    registers.start(RegisterMarks::noneUnset(), wave.allLanes);
    group.loadedMarks = true;
  }
  return registers;
}

bool mayMeetMarks(const isa::Effects& effects, const KernelDescriptor& descriptor) {
  const bool hasScratch = descriptor.scratchBytes != 0 || descriptor.dynamicStack;
  return effects.memory && !effects.has(isa::Trait::Global) &&
         (hasScratch || effects.memory->isScalar() || !effects.has(isa::Trait::Buffer));
}

}  // namespace gcnkit::emu::checks
