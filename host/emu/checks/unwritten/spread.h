#pragma once

#include "emu/checks/site.h"

// These set the marks of an instruction's results, before it runs.
namespace gcnkit::emu::checks {

// For one that is no memory access.
void spreadMarks(Wave& wave, const Site& site);
// A result that is also an atomic's data keeps its marks.
void clearResults(Wave& wave, const Site& site);
// Runs the instruction on a spare wave, several times with other junk. The bits that vary get the marks.
void probe(Wave& wave, const Site& site, const Origin& origin);

// The first register, after any indexing by M0.
inline unsigned firstOf(const Wave& wave, const Touch& touch) {
  const u64 moved = u64{touch.first} + touch.index.in(wave.file[isa::kM0]);
  return moved + touch.count <= (touch.isScalar() ? isa::kScc : isa::kFirstAgpr) ? moved : touch.first;
}

}  // namespace gcnkit::emu::checks
