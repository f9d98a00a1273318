#pragma once

namespace gcnkit::bench {

// Each benchmark sets the counter "figure", and may set "at_most" or "at_least" for its goal. The first part
// of its name says what the figure is.

// ratio/, threads/ and memory/
void addComparisons();
// call/ and leak/
void addRuntimeCosts();
// sweep/
void addSweep();
// check/ and growth/
void addStaticChecks();
// These change the runtime's settings, so they come last.
void addChecks();

}  // namespace gcnkit::bench
