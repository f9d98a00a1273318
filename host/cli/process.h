#pragma once

#include <string>
#include <vector>

namespace gcnkit::cli {

// Turns this process into the program. If that cannot start, says why and exits with kBadInput.
[[noreturn]] void becomeProgram(const std::vector<std::string>& words);

// Starts the program in that way, passes signals on to it, and returns its wait status.
// Those signals stay blocked afterwards, so that the caller can tidy up.
int superviseProgram(const std::vector<std::string>& words);

// The exit status that a wait status holds. If it holds a signal, this process dies of the same.
int mirror(int waitStatus);

}  // namespace gcnkit::cli
