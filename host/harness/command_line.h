#pragma once

#include <span>
#include <string>

#include "harness/run.h"

namespace gcnkit {

extern const char* const kUsage;

// Reads what GoogleTest left of the command line. Throws InputError.
RunOptions parseOptions(std::span<char* const> words);

// A shell command that runs one test again, with the same inputs.
std::string repeatCommand(const std::string& test, const Platform& platform, const RunOptions& options);

}  // namespace gcnkit
