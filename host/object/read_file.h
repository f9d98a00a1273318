#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace gcnkit {

// The whole of a regular file. Throws InputError, which starts with the path.
std::vector<std::byte> readFile(const std::filesystem::path& file, std::size_t maxMebibytes);

// Whether the process may read all of this memory. Asking never faults.
bool isReadable(const void* start, std::size_t size);

inline std::string_view asText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace gcnkit
