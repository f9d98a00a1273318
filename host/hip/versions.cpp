// What depends on the libamdhip64.so.N that a program asked for, and the functions that the emulator lacks.
#include <dlfcn.h>
#include <fmt/core.h>

#include <atomic>
#include <bit>
#include <mutex>
#include <set>

#include "hip/api.h"

using namespace gcnkit;
using namespace gcnkit::hip;

namespace {

std::atomic<int> servedMajor = 0;

// That of our headers, which the programs on this machine were built with, or else a late one of its series.
int versionNumber() {
  const int major = hipMajor();
  if (major == HIP_VERSION_MAJOR) return HIP_VERSION;
  const int minor = major == 5 ? 7 : major == 6 ? 4 : 1;
  return major * 10'000'000 + minor * 100'000;
}

}  // namespace

int gcnkit::hip::hipMajor() {
  const int major = servedMajor;
  return major != 0 ? major : HIP_VERSION_MAJOR;
}

void gcnkit::hip::lack(std::string_view what) {
  // Both outlive the program's destructors.
  static auto* const mutex = new std::mutex;
  static auto* const named = new std::set<std::string>;
  if (const std::lock_guard lock(*mutex); named->emplace(what).second) {
    report({.severity = Severity::Warning,
            .rule = "unsupported",
            .message = fmt::format("the emulator lacks {}; the call returns hipErrorNotSupported", what)});
  }
  throw Failure{hipErrorNotSupported};
}

// Called as each libamdhip64.so.N is loaded. A program's own starts after those of its libraries, so it wins.
GCNKIT_EXPORT void gcnkitHipServe(int major) {
  const int before = servedMajor.exchange(major);
  if (before == 0) return;
  report(
      {.severity = Severity::Warning,
       .rule = "versions",
       .message = fmt::format("this process loads both HIP {} and HIP {}; where they differ it gets HIP {}",
                              before, major, major)});
}

GCNKIT_EXPORT hipError_t gcnkitHipLacks(const char* function) {
  return api([&] { lack(function); });
}

hipError_t hipRuntimeGetVersion(int* version) {
  return api([&] { give(version, versionNumber()); });
}

hipError_t hipDriverGetVersion(int* version) { return hipRuntimeGetVersion(version); }

hipError_t getProcAddress(const char* name, void** function, int version, std::uint64_t, int* notFound)
    GCNKIT_EXPORT_AS("hipGetProcAddress");
hipError_t getProcAddress(const char* name, void** function, int version, std::uint64_t, int* notFound) {
  return api([&] {
    require(name && *name && function);
    std::string symbol = name;
    if (version >= 600 && (symbol == "hipGetDeviceProperties" || symbol == "hipChooseDevice"))
      symbol += "R0600";
    void* library = dlopen(fmt::format("libamdhip64.so.{}", hipMajor()).c_str(), RTLD_LAZY | RTLD_NOLOAD);
    *function = library ? dlsym(library, symbol.c_str()) : nullptr;
    if (notFound) *notFound = *function == nullptr;
    require(*function);
  });
}

// These return no error code, so the generated stand-ins would not do.

GCNKIT_EXPORT const char* hiprtcGetErrorString(int) { return "the gcnkit emulator has no hiprtc"; }
GCNKIT_EXPORT const char* hipGetCmdName(unsigned) { return "unknown"; }
const char* hipApiName(std::uint32_t) { return "unknown"; }
GCNKIT_EXPORT const char* amd_dbgapi_get_build_name() { return "gcnkit emulator"; }
GCNKIT_EXPORT const char* amd_dbgapi_get_git_hash() { return ""; }
GCNKIT_EXPORT std::size_t amd_dbgapi_get_build_id() { return 0; }

GCNKIT_EXPORT hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w,
                                                        hipChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

// Host code from an older clang converts its halves with these.
// NOLINTBEGIN(bugprone-reserved-identifier)
GCNKIT_EXPORT float __gnu_h2f_ieee(std::uint16_t bits) { return std::bit_cast<_Float16>(bits); }
GCNKIT_EXPORT std::uint16_t __gnu_f2h_ieee(float value) {
  return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}
// NOLINTEND(bugprone-reserved-identifier)
