#pragma once

#include <cstddef>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/values.h"

namespace gcnkit {

// An array of integers or floats from a NumPy .npy file.
struct NpyArray {
  std::string name;  // of the file, for messages
  ValueType type;
  std::vector<std::size_t> shape;
  std::vector<std::byte> bytes;  // little-endian, with the last axis contiguous

  std::size_t count() const { return bytes.size() / type.bytes; }
  const std::byte* at(std::size_t index) const { return bytes.data() + index * type.bytes; }

  // Throws InputError if the elements are of another type.
  template <class T>
  std::vector<T> values() const {
    requireType(ValueType::of<T>());
    std::vector<T> result(bytes.size() / sizeof(T));
    if (!result.empty()) std::memcpy(result.data(), bytes.data(), bytes.size());
    return result;
  }
  void requireType(ValueType wanted) const;
};

// Of any version, order and byte order. These throw InputError, which starts with the path or name.
NpyArray readNpy(const std::filesystem::path& file);
NpyArray parseNpy(std::vector<std::byte> file, std::string name);

// The bytes of a .npy file, which NumPy reads.
std::string formatNpy(const NpyArray& array);

}  // namespace gcnkit
