#pragma once

namespace gcnkit::hip {

// For LD_AUDIT, in the folder of the emulator's libraries.
inline constexpr const char* kRedirectLibrary = "libgcnkit-redirect.so";
// A path that holds this is left alone, so that gcnkit can look at ROCm's library from under `gcnkit exec`.
inline constexpr const char* kNoRedirect = "/././";

}  // namespace gcnkit::hip
