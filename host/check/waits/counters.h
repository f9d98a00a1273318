#pragma once

#include <array>
#include <string>

#include "check/graph.h"

// The wait counters of each target, what counts on them, and what waits for them.
namespace gcnkit::check {

// Before gfx10 stores count on Load. Before gfx12 samples count on Load, and scalar memory on Lds.
enum class Counter : u8 { Load, Store, Sample, Bvh, Lds, Scalar };
inline constexpr unsigned kCounters = 6;

// For each counter, how many operations a wait leaves in flight.
struct Wait {
  static constexpr u8 kAny = 255;
  std::array<u8, kCounters> limits{kAny, kAny, kAny, kAny, kAny, kAny};

  u8& operator[](Counter counter) { return limits[static_cast<unsigned>(counter)]; }
  u8 operator[](Counter counter) const { return limits[static_cast<unsigned>(counter)]; }
  void tighten(Counter counter, u8 limit) { (*this)[counter] = std::min((*this)[counter], limit); }
  void tighten(const Wait& other) {
    for (unsigned index = 0; index < kCounters; ++index)
      limits[index] = std::min(limits[index], other.limits[index]);
  }
  bool waits() const { return limits != Wait{}.limits; }
};

struct Event {
  Counter counter;
  bool inOrder;  // it finishes after the counter's earlier inOrder events. For any other, only 0 will do
  bool landsInOrder = false;  // its result is written before that of a later load which writesInOrder
};

struct CounterUse {
  Wait wait;
  std::array<Event, 2> events{};  // a flat instruction has two
  u8 eventCount = 0;
  bool writesInOrder = false;  // its result lands after that of an earlier load on the same counter
  bool orders = false;         // a barrier, an atomic or the like, which a wait before it may be meant for

  std::span<const Event> counted() const { return {events.data(), eventCount}; }
};

inline bool usesGds(const Decoded& decoded) {
  return decoded.effects.pipe == isa::Pipe::Lds && decoded.instruction.findModifier("gds") != nullptr;
}

class Counters {
 public:
  explicit Counters(const Target& target);

  CounterUse useBy(const Decoded& decoded) const { return useBy(decoded.instruction, decoded.effects); }
  CounterUse useBy(const isa::Instruction& instruction, const isa::Effects& effects) const;
  // The hardware issues nothing that would take a counter past this.
  u8 capacity(Counter counter) const { return capacity_[counter]; }
  // The instructions that wait so.
  std::string spell(const Wait& wait) const;

 private:
  Wait waitOf(const isa::Instruction& instruction) const;
  void addEvents(const isa::Instruction& instruction, const isa::Effects& effects, CounterUse& use) const;

  const Target& target_;
  bool split_;
  Wait capacity_;
};

}  // namespace gcnkit::check
