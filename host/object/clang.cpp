#include "object/clang.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include "object/toolchain.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

constexpr unsigned kMaxSeconds = 30;
constexpr unsigned kMaxMemoryMebibytes = 2048;
constexpr unsigned kMaxFileMebibytes = 256;
constexpr unsigned kMaxMessageMebibytes = 1;

std::string whyCutShort(int status, std::string_view messages) {
  const auto says = [&](std::string_view words) { return messages.find(words) != std::string::npos; };
  const auto diedOf = [&](int signal) { return WIFSIGNALED(status) && WTERMSIG(status) == signal; };
  const auto passed = [](unsigned limit, std::string_view unit) {
    return fmt::format("assembly passed the limit of {} {}", limit, unit);
  };
  if (messages.size() >= kMaxMessageMebibytes << 20) return passed(kMaxMessageMebibytes, "MiB of messages");
  if (diedOf(SIGXCPU)) return passed(kMaxSeconds, "s of processor time");
  if (diedOf(SIGXFSZ)) return passed(kMaxFileMebibytes, "MiB of output");
  if (says("LLVM ERROR: out of memory")) return passed(kMaxMemoryMebibytes, "MiB of memory");
  if (WIFSIGNALED(status) || says("PLEASE submit a bug report")) {
    return fmt::format("clang crashed, as it may when it passes the limit of {} MiB of memory",
                       kMaxMemoryMebibytes);
  }
  return "";
}

// A request for a bug report, a stack dump or half a line is of no use to the user.
void dropLastWords(std::string& messages) {
  std::size_t end = messages.size();
  for (const char* words :
       {"LLVM ERROR: out of memory", "PLEASE submit a bug report", "unable to execute command"}) {
    end = std::min(end, messages.find(words));
  }
  messages.resize(messages.rfind('\n', end) + 1);
}

// The shell sets the limits. LLVM's ExecuteAndWait has a time limit, but it is one alarm for all threads.
ClangResult runTool(const std::filesystem::path& tool, const std::vector<std::string>& arguments,
                    const ScratchFolder& scratch) {
  std::string command = fmt::format(
      "{{ ulimit -c 0; ulimit -St {}; ulimit -Sd {}; ulimit -Sf {}; }} 2>/dev/null; "
      "export TMPDIR={} LLVM_DISABLE_SYMBOLIZATION=1; exec </dev/null 2>&1 {}",
      kMaxSeconds, kMaxMemoryMebibytes * 1024, kMaxFileMebibytes * 2048, shellWord(scratch.path().string()),
      shellWord(tool.string()));
  for (const std::string& argument : arguments) command += " " + shellWord(argument);

  FILE* pipe = popen(command.c_str(), "re");  // NOLINT(bugprone-command-processor): every word is quoted
  if (pipe == nullptr) throw InputError("cannot start clang: " + std::generic_category().message(errno));
  ClangResult result;
  std::array<char, 4096> piece{};
  while (result.messages.size() < kMaxMessageMebibytes << 20 && std::feof(pipe) == 0 &&
         std::ferror(pipe) == 0)
    result.messages.append(piece.data(), std::fread(piece.data(), 1, piece.size(), pipe));
  const int status = pclose(pipe);  // if clang has more to say, the closed pipe stops it

  if (WIFEXITED(status) && (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127)) {
    throw InputError(
        fmt::format("cannot run {}; install clang and lld 19 or newer, or set GCNKIT_CLANG", tool.string()));
  }
  result.succeeded = status == 0;
  if (!result.succeeded) result.cutShort = whyCutShort(status, result.messages);
  if (!result.cutShort.empty()) dropLastWords(result.messages);
  return result;
}

}  // namespace

ClangResult runClang(const std::vector<std::string>& arguments, const ScratchFolder& scratch) {
  return runTool(clangPath(), arguments, scratch);
}

ClangResult runLinker(const std::filesystem::path& object, const std::filesystem::path& output,
                      const ScratchFolder& scratch) {
  return runTool(linkerPath(), {"--no-undefined", "-shared", "--threads=1", object, "-o", output}, scratch);
}

}  // namespace gcnkit
