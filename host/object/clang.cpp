#include "object/clang.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "object/toolchain.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

constexpr unsigned kMaxSeconds = 30;
constexpr unsigned kMaxMemoryMebibytes = 2048;
constexpr unsigned kMaxFileMebibytes = 256;
constexpr unsigned kMaxMessageMebibytes = 1;

std::string shellWord(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

std::string limitBehind(int status, std::string_view messages) {
  const auto stoppedBy = [&](int signal, std::string_view words) {
    return (WIFSIGNALED(status) && WTERMSIG(status) == signal) || messages.find(words) != std::string::npos;
  };
  if (messages.size() >= kMaxMessageMebibytes << 20)
    return fmt::format("{} MiB of messages", kMaxMessageMebibytes);
  if (stoppedBy(SIGXCPU, "CPU time limit exceeded"))
    return fmt::format("{} s of processor time", kMaxSeconds);
  if (stoppedBy(SIGXFSZ, "File size limit exceeded"))
    return fmt::format("{} MiB of output", kMaxFileMebibytes);
  if (messages.find("out of memory") != std::string::npos) {
    return fmt::format("{} MiB of memory", kMaxMemoryMebibytes);
  }
  return "";
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::error_code error;
  std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path(error) / "gcnkit-XXXXXX");
  if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error)
    throw InputError(fmt::format("cannot make a temporary folder (check TMPDIR): {}", error.message()));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view text) const {
  std::filesystem::path file = path_ / name;
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
    throw InputError(
        fmt::format("cannot write {}: {}", file.string(), std::generic_category().message(errno)));
  }
  return file;
}

// The shell sets the limits. LLVM's ExecuteAndWait has a time limit, but it is one alarm for all threads.
ClangResult runClang(const std::vector<std::string>& arguments, const ScratchFolder& scratch) {
  std::string command = fmt::format(
      "{{ ulimit -c 0; ulimit -St {}; ulimit -Sd {}; ulimit -Sf {}; }} 2>/dev/null; "
      "export TMPDIR={}; exec </dev/null 2>&1 {} -fno-crash-diagnostics",
      kMaxSeconds, kMaxMemoryMebibytes * 1024, kMaxFileMebibytes * 2048, shellWord(scratch.path().string()),
      shellWord(clangPath().string()));
  for (const std::string& argument : arguments) command += " " + shellWord(argument);

  FILE* pipe = popen(command.c_str(), "re");  // NOLINT(bugprone-command-processor): every word is quoted
  if (pipe == nullptr) throw InputError("cannot start clang: " + std::generic_category().message(errno));
  ClangResult result;
  result.messages.resize(kMaxMessageMebibytes << 20);
  result.messages.resize(std::fread(result.messages.data(), 1, result.messages.size(), pipe));
  const int status = pclose(pipe);  // if clang has more to say, the closed pipe stops it

  if (WIFEXITED(status) && (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127)) {
    throw InputError(fmt::format("cannot run {}; install clang and lld 19 or newer, or set GCNKIT_CLANG",
                                 clangPath().string()));
  }
  result.succeeded = status == 0;
  if (!result.succeeded) result.limitReached = limitBehind(status, result.messages);
  return result;
}

}  // namespace gcnkit
