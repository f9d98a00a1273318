#pragma once

#include <dlfcn.h>

#include <cstddef>

#include "check/instruction_counts.h"

// What only the emulator knows. ROCm's library has none of these, so find them with dlsym.
#pragma GCC visibility push(default)
extern "C" {

// How many errors the checks have found in this thread's launches. Not every error fails a HIP call.
std::size_t gcnkitCheckerErrors();

// Reads the variables of settings.h again, but for those of tracing, so that one process can compare
// settings. No launch may be running. Returns a hipError_t.
int gcnkitReadSettings();

// From now on, remember which instruction last stores to any of these bytes. A null start forgets them all.
void gcnkitWatchStores(const void* start, std::size_t bytes);
// Its source line, lane, wave and workgroup, or "" if no kernel has stored there. The text lasts until this
// thread's next call.
const char* gcnkitLastStore(const void* byte);
// While on, launches print no diagnostic and no trace. It is for repeating work whose reports are already
// out.
void gcnkitSetQuiet(bool quiet);

using GcnkitCountsReceiver = void (*)(const gcnkit::InstructionCounts* counts, std::size_t size,
                                      void* context);
// Each later launch by this thread gives its counts to the receiver, until that is set to null.
void gcnkitProfile(GcnkitCountsReceiver receiver, void* context);
}
#pragma GCC visibility pop

// One of these or of HIP's own functions, or null if the library, which may be RTLD_DEFAULT, lacks it.
// From HIP 6 a function's name may be a macro for its symbol, so it is expanded before it is quoted.
#define GCNKIT_QUOTE(name) #name
#define GCNKIT_FIND(library, function) \
  reinterpret_cast<decltype(&(function))>(dlsym(library, GCNKIT_QUOTE(function)))
