#pragma once

#include "emu/compiled/translation.h"

namespace gcnkit::emu {

// C++ with a function `blockN` for each block of the translation.
std::string nativeSourceOf(const Translation& translation, Program& program);

}  // namespace gcnkit::emu
