#include "object/toolchain.h"

#include <cstdlib>

namespace gcnkit {

std::filesystem::path clangPath() {
  const char* chosen = std::getenv("GCNKIT_CLANG");
  return chosen != nullptr && *chosen != '\0' ? chosen : GCNKIT_DEFAULT_CLANG;
}

std::filesystem::path macroFolder() { return GCNKIT_MACRO_FOLDER; }

}  // namespace gcnkit
