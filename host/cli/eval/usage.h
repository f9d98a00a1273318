#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "cli/eval/views.h"

namespace gcnkit::cli {

// What a snippet touches, from a reading of its instructions in order.
struct Usage {
  std::vector<snippet::Place> places;     // of one register each: all that it names
  std::set<snippet::Register> readFirst;  // before it writes them
  std::vector<View> written;              // in the format of the last instruction that does
  bool lds = false;
  bool scratch = false;
};

// `given` are the inputs, whose formats pass on through moves. A `format` overrides them all. Throws
// InputError.
Usage usageOf(std::span<const std::byte> code, const snippet::Dialect& dialect,
              const std::vector<View>& given, const std::optional<Format>& format);

}  // namespace gcnkit::cli
