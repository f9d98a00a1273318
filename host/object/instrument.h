#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "object/program.h"

namespace gcnkit {

// Every line that we add holds this in a symbol or a comment, and no user's line does.
constexpr std::string_view kAddedMark = ".Lgcnkit_";
// Every user's line ends in a comment of this and an index into Instrumented::origins. clang quotes the line
// in each message, and inside a macro nothing else tells where it came from.
constexpr std::string_view kOriginMark = ";@";
// The start of an error of ours, after which assembly stops.
constexpr std::string_view kRefusalMark = "gcnkit refuses: ";
// The start of a warning that tells the name which a computed .include came to.
constexpr std::string_view kIncludeMark = "gcnkit includes: ";

// Copies of a program's files that build to the same code, and also record where each statement came from.
struct Instrumented {
  struct Copy {
    std::filesystem::path path;
    std::string text;
    std::vector<const Statement*> lines;  // the statement behind each line of the text, if any
  };
  std::vector<Copy> copies;  // in the order of Program::files()
  std::vector<const Statement*> origins;
};

// The copies are meant for `folder`, which must be on the include path. They point into `program`.
// With `findUndeclared` they stop at the first line that uses a register past those that the macros declared.
Instrumented instrument(const Program& program, const std::filesystem::path& folder,
                        bool findUndeclared = false);

}  // namespace gcnkit
