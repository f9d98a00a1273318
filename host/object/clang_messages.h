#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "object/instrument.h"

namespace gcnkit {

// What clang and lld said of the copies, reworded to be of the user's own files and lines.
std::string translateMessages(std::string_view messages, const Instrumented& instrumented,
                              const Program& program);

// The names that computed .includes came to, for which there was no copy.
std::vector<std::string> computedIncludes(std::string_view messages);

}  // namespace gcnkit
