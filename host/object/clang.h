#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gcnkit {

// A private temporary folder, removed with all that it holds.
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
};

struct ClangResult {
  bool succeeded = false;
  std::string messages;
  std::string cutShort;  // why, if it crashed or reached a limit
};

// Runs clang within limits on time, memory and output. Throws InputError if there is no clang to run.
ClangResult runClang(const std::vector<std::string>& arguments, const ScratchFolder& scratch);
// Makes a code object with that clang's lld, in the same way. It is quicker to start than through clang.
ClangResult runLinker(const std::filesystem::path& object, const std::filesystem::path& output,
                      const ScratchFolder& scratch);

}  // namespace gcnkit
