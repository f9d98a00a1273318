#pragma once

#include <memory>
#include <span>

#include "emu/compiled/native/writer.h"

// From the text of blocks to host code. A block's text says nothing of its kernel, so a process compiles it
// once for all the kernels and targets that have it.
namespace gcnkit::emu::native {

// Runs a block up to its exit.
using BlockFunction = u32 (*)(Wave&, const Step* const* const* calls);

struct LoadedBlock {
  BlockFunction function = nullptr;
  std::shared_ptr<void> library;
};

bool areLoaded(std::span<const WrittenBlock> blocks);

// Compiles those that are not loaded, in one run of clang. `prelude` has all that they include. Throws
// Untranslatable.
std::vector<LoadedBlock> load(const Source& prelude, std::span<const WrittenBlock> blocks);

}  // namespace gcnkit::emu::native
