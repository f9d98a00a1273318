#pragma once

#include <string>

#include "cli/disasm/layout.h"

namespace gcnkit::cli {

struct Comments {
  bool encodings = false;  // each instruction's address and words
  bool lines = false;      // where it came from, if the object says
};

// Assembly that builds to the same code, data, descriptors and metadata. Throws InputError.
std::string sourceOf(const Layout& layout, const Comments& comments);

}  // namespace gcnkit::cli
