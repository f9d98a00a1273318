#pragma once

#include <memory>

#include "emu/compiled/translation.h"

namespace gcnkit::emu {

class Dispatch;

// A kernel as host code. Each block's function takes the place of the first step of the interpreter's block,
// and calls the interpreter's steps for memory, control and all that crosses lanes. So waves that are running
// move to it at their next block, and code that the translator did not find stays with the interpreter.
class NativeKernel {
 public:
  // Compiles the dispatch's kernel and puts it in place. Throws Untranslatable.
  explicit NativeKernel(const Dispatch& dispatch);

 private:
  Translation translation_;
  std::unique_ptr<void, int (*)(void*)> library_;
};

}  // namespace gcnkit::emu
