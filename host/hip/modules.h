#pragma once

#include "hip/runtime.h"

// These refuse with HIP's code, and say why.
namespace gcnkit::hip {

// `image` is a code object or an offload bundle, in the program's memory.
std::shared_ptr<Module> loadImage(Gpu& gpu, const void* image, const std::string& name);
// Makes its functions' handles stale. Its memory goes when the last call that uses it returns.
void unload(Module& module);

hipFunction_t functionOf(const std::shared_ptr<Module>& module, std::string_view name, hipError_t ifMissing);
std::span<std::byte> variableOf(const Module& module, std::string_view name, hipError_t ifMissing);

}  // namespace gcnkit::hip
