#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace gcnkit::emu {

inline constexpr const char* kCacheVariable = "GCNKIT_CACHE";
// With this set to 1, the source of each entry is kept beside it, to be read.
inline constexpr const char* kKeepSourceVariable = "GCNKIT_KEEP_SOURCE";

// 32 hexadecimal digits.
std::string hashOf(std::initializer_list<std::string_view> parts);

// What `compile` makes of the source, from the cache on disk if it is there. `compiler` holds all else that
// the result depends on. Any number of processes may share the cache, and one that cannot be used is passed
// over.
std::string compiledOnce(std::string_view compiler, std::string_view source,
                         const std::function<std::string()>& compile);

// The model and features of this machine's CPU.
std::string hostCpu();

}  // namespace gcnkit::emu
