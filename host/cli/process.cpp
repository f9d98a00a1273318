#include "cli/process.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "cli/command_line.h"

namespace gcnkit::cli {
namespace {

sigset_t setOf(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

}  // namespace

void becomeProgram(const std::vector<std::string>& words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  fmt::print(stderr, "gcnkit exec: error: cannot start {}: {}\n", words[0], std::strerror(errno));
  _exit(kBadInput);
}

int superviseProgram(const std::vector<std::string>& words) {
  const sigset_t awaited = setOf({SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM});
  sigset_t original;
  sigprocmask(SIG_BLOCK, &awaited, &original);
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the status would be lost

  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + words[0]);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // the one signal that cannot be passed on
    sigprocmask(SIG_SETMASK, &original, nullptr);
    becomeProgram(words);
  }
  for (int status = 0;;) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&awaited, &info);
    if (waitpid(child, &status, WNOHANG) == child) return status;
    // The terminal sends Ctrl-C to both of us.
    const bool fromKeyboard = info.si_code == SI_KERNEL && signal != SIGHUP;
    if (signal > 0 && signal != SIGCHLD && !fromKeyboard) kill(child, signal);
  }
}

int mirror(int waitStatus) {
  if (WIFEXITED(waitStatus)) return WEXITSTATUS(waitStatus);
  const int signal = WTERMSIG(waitStatus);
  prctl(PR_SET_DUMPABLE, 0);  // the program's core dump is the one that matters
  std::signal(signal, SIG_DFL);
  const sigset_t set = setOf({signal});
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
  raise(signal);
  return 128 + signal;
}

}  // namespace gcnkit::cli
