#include "support/scratch_folder.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit {

ScratchFolder::ScratchFolder() {
  std::error_code error;
  std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path(error) / "gcnkit-XXXXXX");
  if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error)
    throw InputError(fmt::format("cannot make a temporary folder (check TMPDIR): {}", error.message()));
  path_ = name;
  // The shell wakes when our end of its pipe closes, however that comes. A handler for signals would miss a
  // kill or a crash, and the runtime may not install one in a user's program.
  const std::string sweep =
      fmt::format("trap '' HUP INT QUIT TERM; exec >/dev/null 2>&1; read line; [ ! -d {0} ] || rm -rf {0}",
                  shellWord(name));
  sweeper_ = popen(sweep.c_str(), "we");  // NOLINT(bugprone-command-processor): the path is quoted
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  if (sweeper_ != nullptr) pclose(sweeper_);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view text) const {
  std::filesystem::path file = path_ / name;
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
    throw InputError(
        fmt::format("cannot write {}: {}", file.string(), std::generic_category().message(errno)));
  }
  return file;
}

}  // namespace gcnkit
