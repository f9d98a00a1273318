#pragma once

#include <cstddef>
#include <span>

#include "object/kernel.h"
#include "target/target.h"

namespace gcnkit {

constexpr std::size_t kDescriptorBytes = 64;

// Sets the descriptor and entry address of a kernel whose descriptorAddress holds `bytes`.
void readDescriptor(std::span<const std::byte, kDescriptorBytes> bytes, const Target& target, Kernel& kernel);

}  // namespace gcnkit
