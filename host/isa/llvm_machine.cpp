#include "isa/llvm_machine.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/TargetSelect.h>

namespace gcnkit::isa {
namespace {

const llvm::Triple& triple() {
  static const llvm::Triple amdgcn("amdgcn-amd-amdhsa");
  return amdgcn;
}

// LLVM 22's factories take a Triple where earlier ones take its text.
#if LLVM_VERSION_MAJOR >= 22
const llvm::Triple& tripleArgument() { return triple(); }
#else
const std::string& tripleArgument() { return triple().str(); }
#endif

const llvm::Target& llvmTarget() {
  static const llvm::Target* const target = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    std::string error;
    return llvm::TargetRegistry::lookupTarget(tripleArgument(), error);
  }();
  return *target;
}

std::string featuresFor(const Target& target, unsigned waveSize) {
  std::string features = "+wavefrontsize" + std::to_string(waveSize);
  // Without this LLVM drops or misprints the selection of a register's high half.
  if (target.has(Feature::True16)) features += ",+real-true16";
  return features;
}

}  // namespace

LlvmMachine::LlvmMachine(const Target& target, unsigned waveSize)
    : LlvmMachine(target, featuresFor(target, waveSize)) {}

LlvmMachine::LlvmMachine(const Target& target, const std::string& features)
    : factory(llvmTarget()),
      registers(factory.createMCRegInfo(tripleArgument())),
      syntax(factory.createMCAsmInfo(*registers, tripleArgument(), options)),
      subtarget(factory.createMCSubtargetInfo(tripleArgument(), target.name, features)),
      instructions(factory.createMCInstrInfo()),
      context(triple(), syntax.get(), registers.get(), subtarget.get()),
      printer(factory.createMCInstPrinter(triple(), 0, *syntax, *instructions, *registers)) {}

}  // namespace gcnkit::isa
