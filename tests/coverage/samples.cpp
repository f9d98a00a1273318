#include "samples.h"

#include <fmt/core.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCFixup.h>
#include <llvm/MC/MCInst.h>

#include <bit>
#include <map>
#include <set>
#include <sstream>

#include "isa/decoder.h"
#include "isa/definition.h"
#include "isa/llvm_machine.h"
#include "object/clang.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

// Zero names no hardware register, message or barrier. These name MODE, a clock and the workgroup's barrier.
// The last is the op_sel_hi bit, which WMMA must have set.
constexpr i64 kSelectors[] = {1, 0x83, -1, 8};

class Sampler {
 public:
  Sampler(const Target& target, unsigned waveSize)
      : target_(target),
        waveSize_(waveSize),
        machine_(target, waveSize),
        emitter_(machine_.factory.createMCCodeEmitter(*machine_.instructions, machine_.context)) {
    for (unsigned number = 1; number < machine_.registers->getNumRegs(); ++number) {
      const std::string_view name = machine_.registers->getName(number);
      if (name == "VGPR0") vgpr_ = number;
      if (name == "SGPR0") sgpr_ = number;
    }
  }

  unsigned opcodes() const { return machine_.instructions->getNumOpcodes(); }

  // Tries the opcode with v0 or s0 in each register operand until it decodes on this target. An opcode of
  // another generation decodes as nothing, or as some instruction that this target does have.
  std::optional<isa::Instruction> sample(unsigned opcode, i64 immediate = 0) {
    const llvm::MCInstrDesc& description = machine_.instructions->get(opcode);
    if (description.isPseudo() || description.isPreISelOpcode() || description.getSize() == 0)
      return std::nullopt;
    const auto isRegister = [](const llvm::MCOperandInfo& operand) { return operand.RegClass >= 0; };
    const unsigned registers = std::min<unsigned>(llvm::count_if(description.operands(), isRegister), 6);
    for (unsigned scalars = 0; scalars < 1U << registers; ++scalars) {
      llvm::MCInst instruction;
      instruction.setOpcode(opcode);
      for (unsigned index = 0; const llvm::MCOperandInfo& operand : description.operands()) {
        instruction.addOperand(isRegister(operand)
                                   ? llvm::MCOperand::createReg((scalars >> index++ & 1) != 0 ? sgpr_ : vgpr_)
                                   : llvm::MCOperand::createImm(immediate));
      }
      if (auto decoded = encodeAndDecode(instruction); decoded && !hasVectorMask(*decoded)) return decoded;
      if (!mayExist(opcode)) break;
    }
    return std::nullopt;
  }

 private:
  // The disassembler lets a VGPR stand as a lane mask, which the assembler does not.
  bool hasVectorMask(const isa::Instruction& instruction) const {
    const isa::Definition* definition = isa::findDefinition(instruction.mnemonic, target_);
    return definition != nullptr && definition->signature.takes(isa::Role::Flag) && !instruction.second &&
           instruction.operands.back().isVector();
  }

  // Image instructions have tens of thousands of opcodes, which differ only in their operands' sizes.
  bool mayExist(unsigned opcode) const {
    return !machine_.instructions->getName(opcode).starts_with("IMAGE");
  }

  std::optional<isa::Instruction> encodeAndDecode(const llvm::MCInst& instruction) {
    llvm::SmallVector<char, 32> bytes;
    llvm::SmallVector<llvm::MCFixup> fixups;
    emitter_->encodeInstruction(instruction, bytes, fixups, *machine_.subtarget);
    bytes.resize(32);
    return isa::decode(target_, waveSize_, std::as_bytes(std::span(bytes.data(), bytes.size())), 0);
  }

  const Target& target_;
  unsigned waveSize_;
  isa::LlvmMachine machine_;
  std::unique_ptr<llvm::MCCodeEmitter> emitter_;
  isa::CrashGuard guard_;
  unsigned vgpr_ = 0;
  unsigned sgpr_ = 0;
};

// The disassembler shares tables between targets, so the assembler has the last word on what each one has.
std::set<unsigned> linesNotOnTarget(const Target& target, const std::string& source) {
  const ScratchFolder scratch;
  const std::string file = scratch.write("samples.s", source);
  const ClangResult result =
      runClang({"--target=amdgcn-amd-amdhsa", fmt::format("-mcpu={}", target.name), "-Xclangas",
                "-target-feature", "-Xclangas", target.has(Feature::True16) ? "+real-true16" : "-real-true16",
                "-c", file, "-o", scratch.path() / "samples.o"},
               scratch);
  if (!result.cutShort.empty()) throw InputError(result.cutShort);
  std::set<unsigned> lines;
  std::istringstream messages(result.messages);
  for (std::string message; std::getline(messages, message);) {
    const bool absent = message.find("instruction not supported on this GPU") != std::string::npos;
    if (absent && message.starts_with(file)) lines.insert(std::stoul(message.substr(file.size() + 1)));
  }
  return lines;
}

}  // namespace

std::vector<Form> sampleInstructions(const Target& target, unsigned waveSize) {
  Sampler sampler(target, waveSize);
  std::map<std::string, Form> byText;
  std::map<std::string, unsigned> lineOfMnemonic;
  std::string source;
  for (unsigned opcode = 0; opcode < sampler.opcodes(); ++opcode) {
    std::optional<isa::Instruction> sample = sampler.sample(opcode);
    if (!sample) continue;
    if (lineOfMnemonic.try_emplace(sample->mnemonic, lineOfMnemonic.size() + 1).second)
      source += sample->mnemonic + "\n";
    Form& form = byText[sample->text];
    if (!form.empty()) continue;
    form.push_back(std::move(*sample));
    if (!form.front().mnemonic.starts_with("s_") && !form.front().mnemonic.starts_with("v_wmma_")) continue;
    for (const i64 immediate : kSelectors) {
      if (auto other = sampler.sample(opcode, immediate)) form.push_back(std::move(*other));
    }
  }

  const std::set<unsigned> absent = linesNotOnTarget(target, source);
  std::vector<Form> forms;
  for (auto& [text, form] : byText) {
    if (!absent.contains(lineOfMnemonic.at(form.front().mnemonic))) forms.push_back(std::move(form));
  }
  return forms;
}

}  // namespace gcnkit
