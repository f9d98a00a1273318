#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gcnkit {

// The whole of a regular file. Throws InputError, which starts with the path.
std::vector<std::byte> readFile(const std::filesystem::path& file, std::size_t maxMebibytes);

// Through a temporary file and a rename, so that the file is whole or as it was. Throws InputError.
void writeFile(const std::string& path, std::string_view bytes);

// From the working folder if it lies below that, and else as it is.
std::filesystem::path shortened(const std::filesystem::path& path);

inline std::string_view asText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace gcnkit
