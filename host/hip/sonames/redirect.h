#pragma once

namespace gcnkit::hip {

// For LD_AUDIT, in the folder of the emulator's libraries.
inline constexpr const char* kRedirectLibrary = "libgcnkit-redirect.so";
// A path that holds this is left alone, so that gcnkit can look at ROCm's library from under `gcnkit exec`.
inline constexpr const char* kNoRedirect = "/././";
// With an auditor, glibc sizes static TLS before it has seen the program's libraries. This is enough for
// jemalloc, and still fits a thread with the smallest stack.
inline constexpr const char* kTlsTunable = "glibc.rtld.optional_static_tls=4096";

}  // namespace gcnkit::hip
