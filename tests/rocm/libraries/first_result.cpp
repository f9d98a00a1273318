// The smallest rocSPARSE program. It prints what its first result has cost since the process began.
#include <hip/hip_runtime_api.h>
#include <rocsparse/rocsparse.h>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>

namespace {

constexpr long kMostMegabytes = 300;

// Of /proc/self/status. Pages of the library's file are not the process's own: the kernel shares and drops
// them.
long megabytesOf(const std::string& field) {
  std::ifstream status("/proc/self/status");
  long kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) status >> kibibytes;
  }
  return kibibytes * 1024 / 1'000'000;
}

struct Problem {
  int rows[3] = {0, 2, 3};
  int columns[3] = {0, 1, 1};
  float values[3] = {1, 2, 3};
  float x[2] = {10, 100};
  float y[2] = {};
};

}  // namespace

int main() {
  Problem host;
  Problem* p = nullptr;
  rocsparse_handle handle = nullptr;
  rocsparse_mat_descr description = nullptr;
  const float one = 1, zero = 0;
  const bool failed = hipMalloc(&p, sizeof host) || hipMemcpy(p, &host, sizeof host, hipMemcpyDefault) ||
                      rocsparse_create_handle(&handle) || rocsparse_create_mat_descr(&description) ||
                      rocsparse_scsrmv(handle, rocsparse_operation_none, 2, 2, 3, &one, description,
                                       p->values, p->rows, p->columns, nullptr, p->x, &zero, p->y) ||
                      hipMemcpy(&host, p, sizeof host, hipMemcpyDefault);
  const long own = megabytesOf("RssAnon:");
  std::printf(
      "rocSPARSE's first result: %.2f s of CPU time, %ld MB of own memory, %ld MB of files mapped in\n",
      static_cast<double>(std::clock()) / CLOCKS_PER_SEC, own, megabytesOf("RssFile:"));
  rocsparse_destroy_mat_descr(description);
  rocsparse_destroy_handle(handle);
  return failed || host.y[0] != 210 || host.y[1] != 300 || own > kMostMegabytes;
}
