#pragma once

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#include <string>
#include <type_traits>

#include "check/diagnostic.h"

// The boundary between HIP's C functions and the C++ behind them.
namespace gcnkit::hip {

// Thrown to end a HIP call with this code.
struct Failure {
  hipError_t code;
};

inline void require(bool condition, hipError_t code = hipErrorInvalidValue) {
  if (!condition) throw Failure{code};
}

template <class T>
void give(T* result, std::type_identity_t<T> value) {
  require(result);
  *result = value;
}

// Prints to standard error, as text or as JSON.
void report(const Diagnostic& diagnostic);
// Makes `gcnkit exec` return 1, whatever the program does next.
void markCheckerError();
// Ends the call with a code, and says what the code alone cannot.
[[noreturn]] void refuse(hipError_t code, std::string rule, std::string message, std::string fix = {});

void startRuntime();
hipError_t codeOfCurrentException() noexcept;
hipError_t recordLastError(hipError_t code) noexcept;

// Runs the body of a HIP function, so that no exception reaches its caller.
template <class Body>
hipError_t api(const Body& body) noexcept {
  try {
    startRuntime();
    body();
    return recordLastError(hipSuccess);
  } catch (...) {
    return recordLastError(codeOfCurrentException());
  }
}

}  // namespace gcnkit::hip
