#pragma once

#include "isa/types.h"

// What the host and a kernel on the NVIDIA card tell each other. Addresses are the emulator's, which are the
// host's, unless they are named for the card.
namespace gcnkit::compiled {

// The card's copy of an allocation.
struct Mirror {
  u64 address;
  u64 size;
  u64 onCard;
  u64 written;
};

// Where one memory instruction is expected to go: an access that starts at one of `starts` bytes from `first`
// on needs no search.
struct Window {
  u64 first;
  u64 starts;
  u64 onCard;
  u32 last;    // the highest start that is aligned, and fits in 32 bits
  i32 stride;  // from one pass of a loop to the next
};

// What a probe learns of a window.
struct Seen {
  u32 mirror;  // its number plus one
  // These are of the first thread.
  u32 visits;
  u64 first;
  i64 stride;
};

// What the card needs of a vector access.
constexpr unsigned alignmentOf(unsigned bytes) { return bytes == 12 ? 4 : bytes; }

enum class Stop : u32 {
  None,
  NoMirror,     // `detail` is the address
  PastLds,      // likewise
  UnknownJump,  // `detail` is its target
  UnknownMode,  // `detail` is the new MODE
  Error,        // any other that the interpreter reports
  Budget,
  Unsupported,
  NotQuick,  // a miss of a window, or any of these but Budget, in a quick build
};

// Whether the wave's group is at fault, and not the engine.
constexpr bool isFault(Stop why) {
  return why == Stop::NoMirror || why == Stop::PastLds || why == Stop::Error;
}

// The first reason that any wave had to give up. The launch's results are then worthless.
struct Report {
  u32 stop;
  u32 instruction;
  u64 detail;
  u64 lowestGroup;            // of those that were at fault
  alignas(16) u32 spare[16];  // takes the accesses that must not happen
};

inline constexpr unsigned kEntryScalars = 134;
inline constexpr u64 kScratchAddress = u64{0xf000} << 32;  // the same for every wave, and in no allocation

inline constexpr i32 kTank = 1 << 16;  // instructions, between a wave's looks at the report

struct CardLaunch {
  u32 scalars[kEntryScalars];
  u32 workItems[3];
  u32 groupSize[3];

  u32 groupStrides[3];  // a probe runs only some of the groups
  u32 zero;             // which the compiler cannot know
  u32 ldsBytes;
  u32 mirrorCount;
  u64 image;
  u32 tanks;  // how often a wave may refuel
  // These three are on the card.
  u64 mirrors;  // sorted by address
  u64 report;
  // Zero, except in a probe. That stores nothing, and fills a Seen for each window.
  u64 seen;
};

}  // namespace gcnkit::compiled
