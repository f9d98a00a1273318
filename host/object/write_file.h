#pragma once

#include <string>
#include <string_view>

namespace gcnkit {

// Through a temporary file and a rename, so that the file is whole or as it was. Throws InputError.
void writeFile(const std::string& path, std::string_view bytes);

}  // namespace gcnkit
