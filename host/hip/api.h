#pragma once

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#include <string>
#include <string_view>
#include <type_traits>

#include "check/diagnostic.h"

// For a function that our version of HIP's headers may not declare.
#define GCNKIT_EXPORT extern "C" [[gnu::visibility("default")]]
// For one that each version declares in its own way. It ends a declaration that has a name of ours.
#define GCNKIT_EXPORT_AS(symbol) asm(symbol) __attribute__((visibility("default")))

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

// Ends the call with hipErrorNotSupported. The first time for each thing that is lacking, it says so.
[[noreturn]] void lack(std::string_view what);

// 5, 6 or 7: the version that the program asked for, which need not be that of our headers.
int hipMajor();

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
