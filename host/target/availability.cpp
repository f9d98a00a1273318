#include "target/availability.h"

#include <fmt/core.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/TargetParser/TargetParser.h>

#include "target/input_error.h"

namespace gcnkit {

bool isAvailable(const Target& target) {
  return llvm::AMDGPU::parseArchAMDGCN(target.name) != llvm::AMDGPU::GK_NONE;
}

std::string unavailableMessage(const Target& target) {
  return fmt::format("{} is unavailable: gcnkit was built with LLVM {}, which lacks it", target.name,
                     LLVM_VERSION_MAJOR);
}

void requireAvailable(const Target& target) {
  if (!isAvailable(target)) throw InputError(unavailableMessage(target));
}

}  // namespace gcnkit
