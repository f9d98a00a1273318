// An auditor of the dynamic loader; see rtld-audit(7). Whoever asks for a libamdhip64, by any path and with
// any RPATH, gets ours of the same major version. It runs in every child of `gcnkit exec`, so it needs only
// libc.
#include "hip/sonames/redirect.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr char kName[] = "libamdhip64.so";

const char* fileNameOf(const char* path) {
  const char* slash = std::strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// What follows kName, such as .6.4.1. Null for another library.
const char* versionOf(const char* path) {
  const char* name = fileNameOf(path);
  return std::strncmp(name, kName, sizeof kName - 1) == 0 ? name + sizeof kName - 1 : nullptr;
}

// GCC's shared ThreadSanitizer and LeakSanitizer need more static TLS than every thread can be given.
void adviseOnTls(const char* path) {
  const char* name = fileNameOf(path);
  if (std::strncmp(name, "libtsan.", 8) != 0 && std::strncmp(name, "liblsan.", 8) != 0) return;
  const char* tunables = std::getenv("GLIBC_TUNABLES");
  if (!tunables || std::strcmp(tunables, gcnkit::hip::kTlsTunable) != 0) return;
  dprintf(STDERR_FILENO, "gcnkit: note: for %s, set GLIBC_TUNABLES=glibc.rtld.optional_static_tls=1000000\n",
          name);
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" unsigned la_version(unsigned) { return 1; }  // the oldest, which has all that we use

// The loader holds its lock, so one buffer is enough.
extern "C" char* la_objsearch(const char* name, uintptr_t*, unsigned stage) {
  static char path[PATH_MAX];
  char* const unchanged = const_cast<char*>(name);
  if (stage != LA_SER_ORIG) return unchanged;
  adviseOnTls(name);
  const char* version = versionOf(name);
  if (!version || std::strstr(name, gcnkit::hip::kNoRedirect)) return unchanged;

  // A path with no number is most often a link to one that has it.
  char linked[PATH_MAX];
  if (!*version && name != fileNameOf(name) && realpath(name, linked) && versionOf(linked))
    version = versionOf(linked);
  const int majorLength = *version ? 1 + static_cast<int>(std::strcspn(version + 1, ".")) : 0;

  Dl_info self;
  if (dladdr(path, &self) == 0) return unchanged;
  const auto folderLength = static_cast<int>(fileNameOf(self.dli_fname) - self.dli_fname);
  std::snprintf(path, sizeof path, "%.*s%s%.*s", folderLength, self.dli_fname, kName, majorLength, version);
  if (access(path, F_OK) == 0) return path;
  dprintf(STDERR_FILENO, "gcnkit: warning: the emulator has no %s, so the program gets the system's\n",
          fileNameOf(path));
  return unchanged;
}

#pragma GCC visibility pop
