#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "object/program.h"

namespace gcnkit {

struct Advice {
  std::string message;                   // in place of clang's
  bool last = false;                     // the errors that follow are only its consequence
  const Statement* statement = nullptr;  // where the cause is, if clang points elsewhere
};

// Better words for the errors that clang leaves a riddle. `quote` is the line as clang shows it, with macro
// arguments put in, and `column` counts from 1.
std::optional<Advice> adviceOn(std::string_view error, std::string_view quote, std::size_t column,
                               const Statement* statement, const Program& program);

}  // namespace gcnkit
