#pragma once

#include <string>

#include "target/target.h"

namespace gcnkit {

// Whether the LLVM that gcnkit was built with knows the target. If not, nothing can decode its code.
bool isAvailable(const Target& target);
// A sentence for a target that is not.
std::string unavailableMessage(const Target& target);
// Throws that as an InputError.
void requireAvailable(const Target& target);

}  // namespace gcnkit
