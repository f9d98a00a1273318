#include "emu/observers/tracer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "emu/dispatch.h"
#include "emu/workgroup.h"
#include "isa/definition.h"

namespace gcnkit::emu {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;

bool selects(const TraceFilter& filter, const Wave& wave) {
  return (!filter.group || *filter.group == wave.group->id()) &&
         (!filter.wave || *filter.wave == wave.indexInGroup);
}

// A line stands for all that it expands to.
bool selects(const TraceFilter& filter, const SourcePlace& place) {
  return filter.lines.empty() || std::ranges::any_of(place.lines, [&](const SourceLine& line) {
           const bool inFile = filter.file.empty() ? line.file == place.lines.back().file
                                                   : ('/' + line.file).ends_with('/' + filter.file) ||
                                                         line.file == filter.file;
           return inFile && std::ranges::any_of(filter.lines, [&](TraceFilter::Range range) {
                    return range.first <= line.line && line.line <= range.last;
                  });
         });
}

template <class ValueOf>
void addLanes(TraceRecord& record, std::string name, u64 lanes, ValueOf valueOf, bool areFloats = false) {
  if (lanes == 0) return;
  auto& result = record.results.emplace_back(std::move(name), lanes, std::vector<u64>(), areFloats);
  forEachLane(lanes, [&](unsigned lane) { result.values.push_back(valueOf(lane)); });
}

// What an access's addresses are shown as, and what they are counted from.
std::pair<std::string, u64> originOf(const Wave& wave, const MemoryEvent& event) {
  if (event.region == Region::Lds) return {"offset in LDS", 0};
  if (event.region == Region::Scratch) return {"offset in scratch", 0};
  const Dispatch& dispatch = wave.group->dispatch();
  const std::optional<Allocation> buffer =
      dispatch.find(event.address(std::countr_zero(event.addresses.lanes)));
  const std::string argument = buffer ? dispatch.argumentPointingInto(*buffer) : "";
  if (!buffer || argument.empty()) return {"address", 0};
  return {"offset in argument " + argument, buffer->address};
}

}  // namespace

const Tracer::Site& Tracer::siteOf(const Wave& wave, const isa::Instruction& instruction) {
  const auto [entry, added] = sites_.try_emplace(&instruction);
  Site& site = entry->second;
  if (!added) return site;
  const Dispatch& dispatch = wave.group->dispatch();
  site.place = dispatch.object.place(instruction.address);
  site.effects = isa::effectsOf(instruction, dispatch.target, wave.size);
  site.selected = selects(filter_, site.place);
  const isa::Definition* definition = isa::findDefinition(instruction.mnemonic, dispatch.target);
  site.givesFloats = definition != nullptr && !instruction.second &&
                     definition->signature.result.number == isa::Number::Float &&
                     definition->signature.result.bits == 32;
  return site;
}

void Tracer::beforeInstruction(const Wave& wave, const isa::Instruction& instruction) {
  endRecord();
  if (!selects(filter_, wave)) return;
  const Site& site = siteOf(wave, instruction);
  if (!site.selected) return;
  const std::pair current(wave.group->index(), wave.indexInGroup);
  if (!json_ && std::exchange(lastWave_, current) != current) text_ += wave.group->describe(wave) + '\n';
  record_ = {.instruction = &instruction,
             .place = &site.place,
             .kernel = wave.group->dispatch().kernel.name,
             .group = wave.group->id(),
             .wave = wave.indexInGroup,
             .exec = wave.exec()};
}

void Tracer::onAccess(const Wave& wave, const MemoryEvent& event) {
  if (!record_) return;
  TraceRecord& record = *record_;
  if (siteOf(wave, *record.instruction).effects.pipe == isa::Pipe::ScalarMemory) return;
  const u64 lanes = event.addresses.lanes & filter_.lanes;
  if (lanes == 0) return;
  const auto [name, origin] = originOf(wave, event);
  addLanes(record, name, lanes, [&](unsigned lane) { return event.address(lane) - origin; });
  if (event.direction == isa::Direction::Load) return;
  const u32 stored = event.bytes < sizeof(u32) ? (1U << 8 * event.bytes) - 1 : ~0U;
  for (unsigned dword = 0; dword * sizeof(u32) < event.bytes; ++dword) {
    addLanes(record, event.bytes > sizeof(u32) ? fmt::format("data dword {}", dword) : "data", lanes,
             [&](unsigned lane) { return event.data[dword * kRow + lane] & stored; });
  }
}

void Tracer::afterInstruction(const Wave& wave, const isa::Instruction& instruction) {
  if (!record_) return;
  TraceRecord& record = *record_;
  const Site& site = siteOf(wave, instruction);
  const bool ignoresExec = instruction.mnemonic == "v_writelane_b32";
  const u64 lanes = (ignoresExec ? wave.allLanes : record.exec) & filter_.lanes;
  for (const isa::Access& write : site.effects.writes) {
    const bool areFloats = site.givesFloats && write.purpose == isa::Purpose::Result;
    if (write.isScalar()) {
      record.results.emplace_back(
          write.name(), 0, std::vector<u64>(wave.file + write.first, wave.file + write.end()), areFloats);
      continue;
    }
    for (unsigned index = write.first; index < std::min(write.end(), isa::kRegisters); ++index) {
      const u32* row = wave.file + kVgprRows + (index - isa::kFirstVgpr) * kRow;
      addLanes(record, isa::registerName(index), lanes, [=](unsigned lane) { return row[lane]; }, areFloats);
    }
  }
}

void Tracer::endRecord() {
  if (!record_) return;
  text_ += json_ ? renderJson(*record_) : renderText(*record_);
  record_.reset();
  if (text_.size() >= kBufferBytes) flush();
}

void Tracer::finish() {
  endRecord();
  if (!json_ && !lastWave_) text_ += "note: no instruction of this launch matches the trace's filters\n";
  flush();
}

void Tracer::flush() {
  std::fwrite(text_.data(), 1, text_.size(), out_);
  text_.clear();
}

}  // namespace gcnkit::emu
