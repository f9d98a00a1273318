#include "isa/decoder.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>
#include <map>
#include <mutex>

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

class Disassembler {
 public:
  Disassembler(const Target& target, unsigned waveSize)
      : registers_(llvmTarget().createMCRegInfo(tripleArgument())),
        syntax_(llvmTarget().createMCAsmInfo(*registers_, tripleArgument(), options_)),
        subtarget_(
            llvmTarget().createMCSubtargetInfo(tripleArgument(), target.name, featuresFor(target, waveSize))),
        instructions_(llvmTarget().createMCInstrInfo()),
        context_(triple(), syntax_.get(), registers_.get(), subtarget_.get()),
        disassembler_(llvmTarget().createMCDisassembler(*subtarget_, context_)),
        printer_(llvmTarget().createMCInstPrinter(triple(), 0, *syntax_, *instructions_, *registers_)) {}

  // Empty if the bytes are no instruction.
  std::string print(std::span<const std::byte> code, u64& size) {
    llvm::MCInst instruction;
    const llvm::ArrayRef bytes(reinterpret_cast<const u8*>(code.data()), code.size());
    std::string text;
    if (disassembler_->getInstruction(instruction, size, bytes, 0, llvm::nulls()) ==
        llvm::MCDisassembler::Success) {
      llvm::raw_string_ostream stream(text);
      printer_->printInst(&instruction, 0, "", *subtarget_, stream);
    }
    return text;
  }

 private:
  llvm::MCTargetOptions options_;
  std::unique_ptr<llvm::MCRegisterInfo> registers_;
  std::unique_ptr<llvm::MCAsmInfo> syntax_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  std::unique_ptr<llvm::MCInstrInfo> instructions_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
  std::unique_ptr<llvm::MCInstPrinter> printer_;
};

std::string print(const Target& target, unsigned waveSize, std::span<const std::byte> code, u64& size) {
  static std::mutex lock;
  // Never destroyed: a program may launch kernels from its own static destructors.
  static auto& disassemblers = *new std::map<std::pair<const Target*, unsigned>, Disassembler>;
  const std::lock_guard guard(lock);
  return disassemblers.try_emplace({&target, waveSize}, target, waveSize).first->second.print(code, size);
}

}  // namespace

std::optional<Instruction> decode(const Target& target, unsigned waveSize, std::span<const std::byte> code,
                                  u64 address) {
  u64 size = 0;
  const std::string text = print(target, waveSize, code, size);
  // LLVM prints a comment in place of an operand that the instruction cannot have.
  if (text.empty() || text.find("/*") != std::string::npos) return std::nullopt;
  Instruction instruction = parseInstruction(text);
  instruction.address = address;
  instruction.size = size;
  std::memcpy(instruction.words.data(), code.data(), std::min<u64>(size, sizeof instruction.words));
  if (instruction.second) instruction.second->address = address;
  return instruction;
}

}  // namespace gcnkit::isa
