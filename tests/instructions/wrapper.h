#pragma once

#include <string>
#include <string_view>

#include "instructions/case.h"

namespace gcnkit::cases {

// The kernel around a case's snippet. Its arguments are a raw buffer resource for each of a Trial's images.
// Each snippet line follows a `.loc` directive that gives its line in file number `fileNumber`.
std::string wrapSnippet(const Case& testCase, std::string_view kernel, unsigned fileNumber);
// The kernel's entry in the list amdhsa.kernels.
std::string kernelMetadata(const Case& testCase, std::string_view kernel);

}  // namespace gcnkit::cases
