#include "emu/observers/profiler.h"

#include <algorithm>
#include <bit>

#include "emu/dispatch.h"
#include "emu/observers/access_costs.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {

void Profiler::beforeInstruction(const Wave& wave, const isa::Instruction& instruction) {
  const auto [entry, added] = sites_.try_emplace(&instruction);
  running_ = &entry->second;
  if (added) *running_ = {{.address = instruction.address}, isa::findMemoryAccess(instruction)};
  ++running_->counts.executions;
  running_->counts.activeLanes += std::popcount(wave.exec());
  if (running_->usesBuffer()) bytesMoved_.fill(0);
}

void Profiler::onAccess(const Wave& wave, const MemoryEvent& event) {
  auto& [counts, access] = *running_;
  if (!access || access->isScalar()) return;
  if (event.region == Region::Lds) {
    const unsigned bytesAtOnce = access->form == isa::Form::TwoAddress ? access->bytes : event.bytes;
    const Cost cycles = ldsCycles(wave.group->dispatch().target, event, bytesAtOnce);
    counts.ldsCycles += cycles.actual;
    counts.leastLdsCycles += cycles.least;
    return;
  }
  if (running_->usesBuffer())
    forEachLane(event.addresses.lanes, [&](unsigned lane) { bytesMoved_[lane] += event.bytes; });
  if (event.region == Region::Global) {
    const Cost segments = memorySegments(event);
    counts.segments += segments.actual;
    counts.leastSegments += segments.least;
  }
}

void Profiler::afterInstruction(const Wave& wave, const isa::Instruction&) {
  auto& [counts, access] = *running_;
  if (!access || !running_->usesBuffer()) return;
  // A formatted access moves all of its bytes, however many they are, or none.
  const unsigned whole = access->components != 0 ? 1 : access->bytes;
  forEachLane(wave.exec(), [&](unsigned lane) { counts.droppedLanes += bytesMoved_[lane] < whole; });
}

std::vector<InstructionCounts> Profiler::counts() const {
  std::vector<InstructionCounts> all;
  all.reserve(sites_.size());
  for (const auto& entry : sites_) all.push_back(entry.second.counts);
  return all;
}

}  // namespace gcnkit::emu
