#pragma once

#include "emu/compiled/sources.h"
#include "emu/compiled/translation.h"

namespace gcnkit::emu::native {

// Both fuse and vectorise the same loops. Plain code is quick to compile. Tuned code has its loops in line,
// copies for when all lanes are active, short cuts to memory, and no stores that nothing reads.
enum class Effort { Plain, Tuned };

// A C++ function. Its name is a hash of all that it depends on.
struct NamedText {
  std::string name;
  std::string text;
};

enum class Serves {
  Wave,
  RepeatingWave,  // it returns the passes that it has made beyond the first
  Gang,
};

struct WrittenBlock {
  NamedText function;
  std::vector<NamedText> loops;                 // that it calls
  std::vector<std::vector<std::size_t>> calls;  // runs of the translation's steps
  Serves serves = Serves::Wave;
};

// Of 32 bits, in a vector of the CPU that is running. That may be wider than the one that gcnkit was built
// for.
unsigned hostLanes();

Source preludeFor(unsigned waveSize);

// One for each block of the translation. What they include is added to the prelude. Tuned code is best for
// launches like this one.
std::vector<WrittenBlock> writeBlocks(Source& prelude, const Translation& translation, Effort effort,
                                      Dispatch& dispatch);

}  // namespace gcnkit::emu::native
