#include "support/readable.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

namespace gcnkit {
namespace {

// A system call that is given a bad address fails, where a load would raise a signal. This one reads a set of
// signals before it finds that -1 is no way to change the mask, so it has no effect.
bool isPageReadable(std::uintptr_t page) {
  constexpr std::size_t kSetBytes = 8;
  return page != 0 && (syscall(SYS_rt_sigprocmask, -1, page, nullptr, kSetBytes) == 0 || errno != EFAULT);
}

}  // namespace

bool isReadable(const void* start, std::size_t size) {
  const std::size_t page = getpagesize();
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  for (std::uintptr_t at = first; at - first < size; at += page - at % page) {
    if (!isPageReadable(at - at % page)) return false;
  }
  return true;
}

}  // namespace gcnkit
