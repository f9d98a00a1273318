#pragma once

#include <string>
#include <string_view>

#include "snippet/snippet.h"

namespace gcnkit::snippet {

// The kernel around a snippet. Its arguments are a raw buffer resource for each of a State's images. Unless
// `fileNumber` is 0, `.loc` directives give each line of the snippet its number in that file, and the rest
// `wrapperLine`. Throws InputError.
std::string wrapSnippet(const Snippet& snippet, std::string_view kernel, unsigned fileNumber,
                        unsigned wrapperLine);
// The kernel's entry in the list amdhsa.kernels.
std::string kernelMetadata(const Snippet& snippet, std::string_view kernel);
// What follows the last kernel, given all of their entries.
std::string endOfModule(const TargetId& target, std::string_view kernels);

}  // namespace gcnkit::snippet
