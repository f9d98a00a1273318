#include "object/kernel_names.h"

#include <fmt/core.h>

#include "support/text.h"

namespace gcnkit {

std::string kernelNames(const CodeObject& object) {
  std::vector<std::string> names;
  for (const Kernel& kernel : object.kernels()) names.push_back(kernel.name);
  return names.empty() ? "none" : listed(names);
}

std::string noSuchKernel(const CodeObject& object, std::string_view name) {
  return fmt::format("{} has no kernel '{}'; it has {}", object.name(), name, kernelNames(object));
}

}  // namespace gcnkit
