#include "hip/api.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

#include "check/colour.h"
#include "hip/observers.h"
#include "hip/queries.h"
#include "hip/runtime.h"
#include "hip/settings.h"
#include "support/text.h"

namespace gcnkit::hip {
namespace {

thread_local hipError_t lastError = hipSuccess;
thread_local hipError_t lastResult = hipSuccess;
thread_local std::size_t checkerErrors = 0;

}  // namespace

void report(const Diagnostic& diagnostic) {
  if (isQuiet()) return;
  const std::string text =
      environmentVariable(kJsonVariable) == "1" ? renderJson(diagnostic) : render(diagnostic);
  printMessages(text);
}

void markCheckerError() {
  ++checkerErrors;
  const char* path = std::getenv(kErrorFileVariable);
  if (!path) return;
  // Never created here: once it is gone, so is the `gcnkit exec` that would read it.
  const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return;
  if (write(file, "!", 1) != 1) std::perror(path);
  close(file);
}

void refuse(hipError_t code, std::string rule, std::string message, std::string fix) {
  report({.rule = std::move(rule), .message = std::move(message), .fix = std::move(fix)});
  throw Failure{code};
}

hipError_t codeOfCurrentException() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.code;
  } catch (const std::bad_alloc&) {
    return hipErrorOutOfMemory;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gcnkit: error: %s\n", error.what());
    return hipErrorUnknown;
  } catch (...) {
    return hipErrorUnknown;
  }
}

hipError_t recordLastError(hipError_t code) noexcept {
  // Before HIP 7, a call that succeeds clears the last error.
  if (code != hipSuccess || hipMajor() < 7) lastError = code;
  return lastResult = code;
}

}  // namespace gcnkit::hip

using namespace gcnkit::hip;

std::size_t gcnkitCheckerErrors() { return checkerErrors; }

hipError_t hipPeekAtLastError() {
  hipError_t last = lastError;
  const hipError_t result = lastResult;
  (void)api([&] {
    if (last == hipSuccess) last = currentGpu().fault;
  });
  lastResult = result;
  return lastError = last;
}

hipError_t hipGetLastError() {
  const hipError_t last = hipPeekAtLastError();
  lastError = hipSuccess;
  return last;
}

GCNKIT_EXPORT hipError_t hipExtGetLastError() { return std::exchange(lastResult, hipSuccess); }
