#include "cli/runtimes.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <hip/hip_runtime_api.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <unistd.h>

#include "cli/cpu_level.h"
#include "hip/queries.h"
#include "hip/sonames/redirect.h"
#include "object/toolchain.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRebuild = "install gcnkit again, or run `make build` in its source folder";

std::string soname() { return fmt::format("libamdhip64.so.{}", HIP_VERSION_MAJOR); }

// A package has faster copies for newer CPUs, in the folders where glibc's loader would look too.
fs::path emulatorFolder() {
  fs::path base = gcnkitRoot() / "lib/gcnkit";
  for (unsigned level = hostCpuLevel(); level > kBuiltCpuLevel; --level) {
    if (fs::path folder = base / fmt::format("glibc-hwcaps/x86-64-v{}", level); fs::exists(folder))
      return folder;
  }
  if (hostCpuLevel() < kBuiltCpuLevel) {
    throw InputError(
        fmt::format("the emulator was built for a CPU with {}, which this one lacks\n  fix: build gcnkit "
                    "here, or use what `make package` makes, which runs on any",
                    kBuiltCpuLevel == 4 ? "AVX-512" : "AVX2"));
  }
  return base;
}

HipRuntime probe(const fs::path& file) {
  HipRuntime runtime{.library = file};
  const std::string path = file.parent_path().string() + hip::kNoRedirect + file.filename().string();
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) return {.library = file, .problem = dlerror()};
  runtime.handle = library;
  const auto countDevices = GCNKIT_FIND(library, hipGetDeviceCount);
  const auto describe = GCNKIT_FIND(library, hipGetDeviceProperties);
  if (!countDevices || !describe)
    return {.library = file, .problem = file.string() + " is not a HIP runtime"};
  int count = 0;
  if (countDevices(&count) != hipSuccess) count = 0;
  for (int device = 0; device < count; ++device) {
    hipDeviceProp_t properties{};
    if (describe(&properties, device) != hipSuccess) break;
    runtime.devices.push_back({properties.name, properties.gcnArchName});
  }
  return runtime;
}

void explainMissingCard(HipRuntime& rocm) {
  if (access("/dev/kfd", F_OK) != 0) {
    rocm.problem = "there is no /dev/kfd, so no AMD card with the amdgpu driver";
    rocm.fix = "if there is a card, load amdgpu; give a container /dev/kfd and /dev/dri";
  } else if (access("/dev/kfd", R_OK | W_OK) != 0) {
    rocm.problem = "this user may not open /dev/kfd";
    rocm.fix = "join the render group (sudo usermod -aG render $USER) and log in again";
  } else {
    rocm.problem = "ROCm's runtime finds no card that it supports";
    rocm.fix = "check HIP_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES, and what rocminfo lists";
  }
}

// The entries of a colon-separated variable, less what an outer `gcnkit exec` put there.
std::vector<std::string> foreignEntries(const char* name) {
  llvm::SmallVector<llvm::StringRef> entries;
  if (!environmentVariable(name).empty()) llvm::StringRef(environmentVariable(name)).split(entries, ':');
  std::vector<std::string> kept;
  for (const llvm::StringRef entry : entries) {
    if (!entry.ends_with(hip::kRedirectLibrary) && entry != hip::kTlsTunable &&
        !entry.ends_with("/lib/gcnkit") && !entry.contains("/lib/gcnkit/glibc-hwcaps/"))
      kept.push_back(entry.str());
  }
  return kept;
}

// The user's own entries stay, after `first`.
void setEntries(const char* name, const std::string& first = {}) {
  std::vector<std::string> entries = foreignEntries(name);
  if (!first.empty()) entries.insert(entries.begin(), first);
  entries.empty() ? unsetenv(name) : setenv(name, llvm::join(entries, ":").c_str(), 1);
}

}  // namespace

HipRuntime probeRocm() {
  std::vector<fs::path> folders{"/opt/rocm/lib", GCNKIT_ROCM_FOLDER};
  if (const fs::path root = environmentVariable("ROCM_PATH"); !root.empty()) {
    folders.insert(folders.begin(), fs::absolute(root / "lib"));
  }
  for (const fs::path& folder : folders) {
    if (access((folder / soname()).c_str(), F_OK) != 0) continue;
    HipRuntime rocm = probe(folder / soname());
    if (!rocm.problem.empty()) {
      rocm.fix = "reinstall ROCm's runtime, or set ROCM_PATH to one that works";
    } else if (rocm.devices.empty()) {
      explainMissingCard(rocm);
    }
    return rocm;
  }
  return {.problem = fmt::format("ROCm's {} is not installed", soname()),
          .fix = "install libamdhip64-dev or ROCm, or set ROCM_PATH"};
}

HipRuntime probeEmulator() {
  HipRuntime emulator = probe(emulatorFolder() / soname());
  if (!emulator.problem.empty()) {
    emulator.fix = kRebuild;
  } else if (emulator.devices.empty()) {
    emulator.problem = "it refuses its settings";
    emulator.fix = "correct the option, or the GCNKIT_ variable, that the error above is about";
  }
  return emulator;
}

void useRocm(const HipRuntime& rocm) {
  const std::string folder = rocm.library.parent_path();
  setEntries("LD_AUDIT");
  // The system's own folder is searched anyway. Naming it would put it ahead of the program's RUNPATH.
  setEntries("LD_LIBRARY_PATH", folder.starts_with("/usr/lib") ? "" : folder);
}

void useEmulator() {
  const std::string folder = emulatorFolder();
  const std::string redirect = folder + '/' + hip::kRedirectLibrary;
  if (!fs::exists(redirect))
    throw InputError(fmt::format("the emulator, {}, is missing; {}", redirect, kRebuild));
  if (folder.find_first_of(":;") != std::string::npos) {
    throw InputError(
        fmt::format("the dynamic loader cannot use {}: move gcnkit to a path with no : or ;", folder));
  }
  setEntries("LD_AUDIT", redirect);
  setEntries("GLIBC_TUNABLES", hip::kTlsTunable);
  setEntries("LD_LIBRARY_PATH", folder);  // for those who look for the file, such as Python's find_library
}

}  // namespace gcnkit::cli
