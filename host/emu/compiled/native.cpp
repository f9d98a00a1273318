#include "emu/compiled/native.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "emu/compiled/cache.h"
#include "emu/compiled/native_writer.h"
#include "emu/dispatch.h"
#include "emu/lock_step.h"
#include "object/clang.h"
#include "object/toolchain.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::emu {
namespace {

constexpr std::size_t kMostMebibytes = 256;

std::string compile(const std::string& source) {
  // The float options are those that the interpreter is built with.
  std::vector<std::string> arguments{"-std=c++20",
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
                                     "-shared",
                                     "-nostartfiles",
                                     "-fuse-ld=lld",
                                     "-s",
                                     "-lm"};
  std::error_code missing;
  const std::string compiler =
      fmt::format("{} {} {} {}", clangPath().string(),
                  std::filesystem::last_write_time(clangPath(), missing).time_since_epoch().count(),
                  fmt::join(arguments, " "), hostCpu());
  return compiledOnce(compiler, source, [&] {
    const ScratchFolder scratch;
    const std::filesystem::path library = scratch.path() / "kernel.so";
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

// Each kernel loads a copy of its own, because the library keeps a pointer to the kernel's steps.
void* load(const std::string& library) {
  const ScratchFolder scratch;
  static std::atomic<u64> copies;  // the loader takes two libraries of one name for the same
  void* handle = dlopen(scratch.write(fmt::format("kernel{}.so", copies++), library).c_str(), RTLD_NOW);
  if (handle == nullptr) throw Untranslatable(dlerror());
  return handle;
}

}  // namespace

NativeKernel::NativeKernel(const Dispatch& dispatch)
    : translation_(dispatch.object, dispatch.kernel, dispatch.program.settingFor(dispatch.entryMode),
                   dispatch.entry->address),
      library_(nullptr, dlclose) {
  if (translation_.blocks().empty()) return;
  try {
    library_.reset(load(compile(nativeSourceOf(translation_, dispatch.program))));
  } catch (const InputError& error) {
    throw Untranslatable(error.what());
  }
  const auto symbol = [&](const std::string& name) { return dlsym(library_.get(), name.c_str()); };
  *static_cast<const Step**>(symbol("steps")) = translation_.steps();
  *static_cast<void (**)(u32)>(symbol("setControlWord")) = setControlWord;
  *static_cast<bool (**)(Wave&)>(symbol("takePause")) = takePause;
  for (unsigned index = 0; const TranslatedBlock& block : translation_.blocks()) {
    dispatch.program.replace(block.start.address, block.start.mode,
                             reinterpret_cast<Handler>(symbol(fmt::format("block{}", index++))));
  }
}

}  // namespace gcnkit::emu
