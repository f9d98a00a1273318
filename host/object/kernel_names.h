#pragma once

#include <string>
#include <string_view>

#include "object/code_object.h"

namespace gcnkit {

// As a list for a message.
std::string kernelNames(const CodeObject& object);
// A sentence that names the kernels that it does have.
std::string noSuchKernel(const CodeObject& object, std::string_view name);

}  // namespace gcnkit
