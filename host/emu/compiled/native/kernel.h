#pragma once

#include "emu/compiled/native/library.h"

namespace gcnkit::emu::native {

// A kernel as host code. Its blocks take the place of the interpreter's. Each has a step that calls a
// compiled function, and then the interpreter's own exit. Code that the translator did not find is
// interpreted.
class NativeKernel {
 public:
  // Only translates it. Throws Untranslatable.
  NativeKernel(const Module& module, const Kernel& kernel);

  std::size_t instructions() const { return translation_.instructions(); }
  // Compiles it, and puts its blocks in place. Throws Untranslatable.
  void install(Effort effort, Dispatch& dispatch);

 private:
  // What a compiled function is given: lists of the interpreter's steps, each ended by null.
  struct Calls {
    std::vector<std::vector<const Step*>> lists;
    std::vector<const Step* const*> starts;
  };

  void writeLikelyNext(Source& source, std::vector<WrittenBlock>& written, Dispatch& dispatch) const;
  Block blockFor(const TranslatedBlock& translated, const WrittenBlock& written, const LoadedBlock& loaded);

  const Module& module_;
  const Kernel& kernel_;
  Translation translation_;
  std::deque<Calls> calls_;
  CompiledCode code_;
};

}  // namespace gcnkit::emu::native
