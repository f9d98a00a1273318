#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/npy.h"
#include "object/kernel.h"

namespace gcnkit::cli {

// What the command line gives for one of a kernel's arguments.
struct ArgumentValue {
  std::string name;
  bool pointer = false;
  // A value's own bytes, or what a buffer holds at the start. Its name is its file's, if it has one.
  NpyArray array{};
  // The argument whose array this one points into, which may be itself. None for a value or a null pointer.
  std::optional<std::size_t> owner;
  std::size_t firstElement = 0;
};

// Reads NAME=VALUE words into the kernel's order. Throws InputError.
std::vector<ArgumentValue> parseArguments(const Kernel& kernel, const std::vector<std::string>& words,
                                          std::uint64_t seed);

// Divides NAME=VALUE. `form` is what the message asks for.
std::pair<std::string_view, std::string_view> splitAssignment(std::string_view word, std::string_view form);

// The most that the buffers of a launch may hold together.
std::size_t mostBufferBytes();

}  // namespace gcnkit::cli
