#include "isa/decoder.h"

#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>
#include <map>
#include <mutex>

#include "isa/llvm_machine.h"

namespace gcnkit::isa {
namespace {

std::mutex guardLock;
unsigned guards = 0;

class Disassembler {
 public:
  Disassembler(const Target& target, unsigned waveSize) : machine_(target, waveSize) {}

  // Empty if the bytes are no instruction.
  std::string print(std::span<const std::byte> code, u64& size) {
    if (printed_++ % kInstructionsOfContext == 0) renew();
    llvm::MCInst instruction;
    const llvm::ArrayRef bytes(reinterpret_cast<const u8*>(code.data()), code.size());
    std::string text;
    const CrashGuard guard;
    const bool survived = llvm::CrashRecoveryContext().RunSafely([&] {
      // A soft failure is an unused field with another value, such as clang 15 gave v_cmpx's destination.
      if (disassembler_->getInstruction(instruction, size, bytes, 0, llvm::nulls()) ==
          llvm::MCDisassembler::Fail)
        return;
      llvm::raw_string_ostream stream(text);
      machine_.printer->printInst(&instruction, 0, "", *machine_.subtarget, stream);
    });
    return survived ? text : std::string();
  }

 private:
  static constexpr unsigned kInstructionsOfContext = 512;

  // LLVM keeps some literals in its context for good, which would leak with every module that is loaded.
  void renew() {
    disassembler_.reset();
    machine_.context.reset();
    disassembler_.reset(machine_.factory.createMCDisassembler(*machine_.subtarget, machine_.context));
  }

  unsigned printed_ = 0;
  LlvmMachine machine_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
};

std::string print(const Target& target, unsigned waveSize, std::span<const std::byte> code, u64& size) {
  static std::mutex lock;
  // Never destroyed: a program may launch kernels from its own static destructors.
  static auto& disassemblers = *new std::map<std::pair<const Target*, unsigned>, Disassembler>;
  const std::lock_guard guard(lock);
  return disassemblers.try_emplace({&target, waveSize}, target, waveSize).first->second.print(code, size);
}

}  // namespace

CrashGuard::CrashGuard() {
  const std::lock_guard lock(guardLock);
  if (guards++ == 0) llvm::CrashRecoveryContext::Enable();
}

CrashGuard::~CrashGuard() {
  const std::lock_guard lock(guardLock);
  if (--guards == 0) llvm::CrashRecoveryContext::Disable();
}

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
