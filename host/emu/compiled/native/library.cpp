#include "emu/compiled/native/library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "emu/compiled/cache.h"
#include "object/clang.h"
#include "object/toolchain.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::emu::native {
namespace {

constexpr std::size_t kMostMebibytes = 256;
// A library that no kernel uses stays loaded until this many have been.
constexpr unsigned kMostLibraries = 1024;

// The float options are those that the interpreter is built with.
constexpr std::string_view kOptions[] = {"-std=c++20",
                                         "-O2",
                                         "-march=native",
                                         "-ffp-contract=off",
                                         "-fno-math-errno",
                                         "-Xclang=-ffloat16-excess-precision=none",
                                         "-fno-slp-vectorize",
                                         "-mllvm",
                                         "-inline-threshold=100000",
                                         "-w",
                                         "-fPIC",
                                         "-fvisibility=hidden",
                                         "-shared",
                                         "-nostartfiles",
                                         "-fuse-ld=lld",
                                         "-s",
                                         "-lm"};

std::string compile(const std::string& source) {
  std::error_code missing;
  const std::string compiler =
      fmt::format("{} {} {} {}", clangPath().string(),
                  std::filesystem::last_write_time(clangPath(), missing).time_since_epoch().count(),
                  fmt::join(kOptions, " "), hostCpu());
  return compiledOnce(compiler, source, [&] {
    const ScratchFolder scratch;
    const std::filesystem::path library = scratch.path() / "kernel.so";
    std::vector<std::string> arguments(std::begin(kOptions), std::end(kOptions));
    arguments.insert(arguments.end(), {scratch.write("kernel.cpp", source), "-o", library});
    const ClangResult result = runClang(arguments, scratch);
    if (!result.succeeded) {
      throw Untranslatable("clang failed: " + (result.cutShort.empty()
                                                   ? result.messages.substr(0, result.messages.find('\n'))
                                                   : result.cutShort));
    }
    return std::string(asText(readFile(library, kMostMebibytes)));
  });
}

std::shared_ptr<void> open(const std::string& source) try {
  const ScratchFolder scratch;
  static std::atomic<u64> opened;  // the loader takes two libraries of one name for the same
  void* handle =
      dlopen(scratch.write(fmt::format("kernel{}.so", opened++), compile(source)).c_str(), RTLD_NOW);
  if (handle == nullptr) throw Untranslatable(dlerror());
  *static_cast<void (**)(u32)>(dlsym(handle, "setControlWord")) = setControlWord;
  return {handle, dlclose};
} catch (const InputError& error) {
  throw Untranslatable(error.what());
}

using BlocksByName = std::map<std::string, LoadedBlock>;

class LoadedBlocks {
 public:
  LoadedBlock find(const std::string& name) {
    const std::lock_guard guard(lock_);
    const auto found = blocks_.find(name);
    return found == blocks_.end() ? LoadedBlock{} : found->second;
  }

  void add(const BlocksByName& ofLibrary) {
    const std::lock_guard guard(lock_);
    if (++libraries_ % kMostLibraries == 0) blocks_.clear();
    blocks_.insert(ofLibrary.begin(), ofLibrary.end());
  }

 private:
  std::mutex lock_;
  BlocksByName blocks_;
  unsigned libraries_ = 0;
};

// Never destroyed, because kernels may run while the process exits.
LoadedBlocks& loadedBlocks() {
  static auto& blocks = *new LoadedBlocks;
  return blocks;
}

}  // namespace

bool areLoaded(std::span<const WrittenBlock> blocks) {
  return std::ranges::all_of(blocks, [](const WrittenBlock& block) {
    return loadedBlocks().find(block.function.name).function != nullptr;
  });
}

std::vector<LoadedBlock> load(const Source& prelude, std::span<const WrittenBlock> blocks) {
  std::vector<LoadedBlock> loaded;
  BlocksByName fresh;
  std::set<std::string_view> loops;
  std::string text;
  for (const WrittenBlock& block : blocks) {
    loaded.push_back(loadedBlocks().find(block.function.name));
    if (loaded.back().function != nullptr || !fresh.try_emplace(block.function.name).second) continue;
    for (const NamedText& loop : block.loops) {
      if (loops.insert(loop.name).second) text += loop.text;
    }
    text += block.function.text;
  }
  if (fresh.empty()) return loaded;

  const auto library = open(fmt::format("{}namespace gcnkit::compiled {{\n{}}}\n", prelude.text(), text));
  for (auto& [name, block] : fresh)
    block = {reinterpret_cast<BlockFunction>(dlsym(library.get(), name.c_str())), library};
  loadedBlocks().add(fresh);
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    if (loaded[index].function == nullptr) loaded[index] = fresh.at(blocks[index].function.name);
  }
  return loaded;
}

}  // namespace gcnkit::emu::native
