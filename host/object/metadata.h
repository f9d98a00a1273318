#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "object/kernel.h"

namespace gcnkit {

struct DeclaredKernel {
  std::string name;
  std::string descriptorSymbol;
  KernelMetadata metadata;
};

// The kernels listed in the MessagePack of an NT_AMDGPU_METADATA note. Throws InputError.
std::vector<DeclaredKernel> readMetadata(std::string_view note);
// Adds the entries of amdhsa.printf. Throws InputError.
void readPrintfFormats(std::string_view note, std::vector<std::string>& formats);

}  // namespace gcnkit
