#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gcnkit {

// printf, with the arguments given as a kernel's 32-bit words. Throws InputError if the format is not
// understood or takes another number of words.
std::string formatWords(std::string_view format, std::span<const std::uint32_t> words);

}  // namespace gcnkit
