#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

namespace gcnkit::cli {

Progress::Progress(std::string label, std::size_t total) {
  if (isatty(STDERR_FILENO) == 0) return;
  painter_ = std::jthread([this, label = std::move(label), total](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    std::string line;
    for (unsigned seconds = 1;; ++seconds) {
      never.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
      if (stop.stop_requested()) break;
      line = fmt::format("{}: {}{} s", label, total > 1 ? fmt::format("{}%, ", 100 * done_ / total) : "",
                         seconds);
      // The cursor goes back, so that a message which comes meanwhile starts at the margin.
      std::fputs((line + '\r').c_str(), stderr);
    }
    if (!line.empty()) std::fputs((std::string(line.size(), ' ') + '\r').c_str(), stderr);
  });
}

}  // namespace gcnkit::cli
