#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/npy.h"

namespace gcnkit {

// A launch recorded elsewhere: a folder of .npy files, with its numbers in launch.json. Throws InputError.
class Recorded {
 public:
  // The folders in `folder` whose names start with `prefix`; there must be one. A relative path starts at the
  // folder of the test's kernel.
  static std::vector<Recorded> find(const std::filesystem::path& folder, const std::string& prefix);

  std::string name() const { return folder_.filename().string(); }
  // A number in launch.json, or one element of a list there.
  std::uint32_t number(const std::string& key, std::size_t index = 0) const;
  template <class T>
  std::vector<T> array(const std::string& name) const {
    return readNpy(folder_ / (name + ".npy")).values<T>();
  }

 private:
  explicit Recorded(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::filesystem::path folder_;
};

}  // namespace gcnkit
