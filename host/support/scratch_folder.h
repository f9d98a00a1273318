#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace gcnkit {

// A private temporary folder. It is removed with all that it holds, even if the process is killed.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  // Returns the new file's path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
  std::FILE* sweeper_ = nullptr;
};

}  // namespace gcnkit
