#pragma once

#include <string_view>
#include <vector>

#include "snippet/dialect.h"

// Where a case runs.
namespace gcnkit::cases {

// Whether a condition such as "gfx9,gfx10 !mfma w64" holds. Throws InputError for an unknown name.
bool satisfies(const snippet::Dialect& dialect, std::string_view condition);

std::vector<snippet::Dialect> dialectsOf(const Target& target, bool emulated);
std::vector<snippet::Dialect> allDialects();

}  // namespace gcnkit::cases
