#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/launch.h"
#include "object/kernel.h"

namespace gcnkit {

// The arguments that a host passes. One with no name is called arg1, arg2 and so on.
std::vector<KernelArgument> explicitArguments(const Kernel& kernel);
std::string describe(const KernelArgument& declared);
// As in `saxpy(uint n, float a, float* x, float* y)`.
std::string signatureOf(const Kernel& kernel);
// The type of a number, or of what a pointer points to, where the metadata names one.
std::optional<ValueType> elementType(const KernelArgument& declared);
bool suits(ValueType given, const KernelArgument& declared);

// Checks a launch against the kernel's metadata, and gives each buffer the name of its first argument. Throws
// TestFailure. Returns the launch in words, as in `saxpy(n = 9, a = 2, x[9], y[9]) in 1 group of 64`.
std::string matchSignature(const Kernel& kernel, const Grid& grid, const std::vector<Argument>& arguments);

}  // namespace gcnkit
