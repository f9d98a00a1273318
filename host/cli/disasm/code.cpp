#include "cli/disasm/code.h"

#include <fmt/core.h>
#include <llvm/Support/Parallel.h>

#include <algorithm>

#include "isa/decoder.h"
#include "isa/effects.h"
#include "isa/encoder.h"
#include "support/files.h"

namespace gcnkit::cli {
namespace {

using Role = Form::Role;

constexpr std::size_t kLongestInstruction = 20;
constexpr std::size_t kSlotBytes = 32;
constexpr std::size_t kFormsInBatch = 4096;
constexpr std::size_t kMostStepsToAddress = 32;  // a scheduler may put other work between the three

// Of `s_add_u32 sN, sN, CONSTANT` and its kin.
void findAddend(const isa::Instruction& instruction, Form& form) {
  const std::string& name = instruction.mnemonic;
  const bool low = name == "s_add_u32" || name == "s_add_co_u32";
  if (!low && name != "s_addc_u32" && name != "s_add_co_ci_u32") return;
  const std::vector<isa::Operand>& operands = instruction.operands;
  if (operands.size() != 3 || operands[0].kind != isa::OperandKind::Sgpr ||
      !operands[1].overlaps(operands[0]))
    return;
  if (instruction.size == 4 && operands[2].kind != isa::OperandKind::Integer) return;
  if (!operands[2].isConstant()) return;
  form.role = low ? Role::AddLow : Role::AddHigh;
  form.constant =
      instruction.size == 8 ? instruction.words[1] : static_cast<std::uint32_t>(operands[2].integer);
}

Form describe(const isa::Instruction& instruction, const Target& target, unsigned waveSize) {
  Form form{.text = instruction.text};
  const isa::Effects effects = isa::effectsOf(instruction, target, waveSize);
  for (const isa::Access& access : effects.writes) {
    for (unsigned index = access.first; index < access.end() && access.isScalar(); ++index)
      form.writes.set(index);
  }
  if (effects.flow != isa::Flow::Next) form.writes.set();  // as far as a reading in order can tell
  if (!instruction.operands.empty()) form.sgpr = instruction.operands.front().index;
  const bool relativeCall = effects.flow == isa::Flow::Call && instruction.mnemonic.starts_with("s_call");
  if (effects.flow == isa::Flow::Branch || effects.flow == isa::Flow::ConditionalBranch || relativeCall) {
    if (!instruction.operands.empty() && instruction.operands.back().isConstant()) form.role = Role::Branch;
    form.constant = static_cast<std::int64_t>(instruction.branchTarget());
  }
  if (instruction.mnemonic == "s_getpc_b64") form.role = Role::GetPc;
  if (instruction.mnemonic == "s_sext_i32_i16") form.role = Role::ExtendPc;
  findAddend(instruction, form);
  return form;
}

// Without the option that clang needs for halves, a low half is written as the whole register.
std::string withoutLowHalves(std::string text) {
  for (std::size_t at = 0; (at = text.find(".l", at)) != std::string::npos;) text.erase(at, 2);
  return text;
}

// Assembles each text into a slot of its own. One error loses the whole output, so those that fail are left
// out of a second pass.
void markExact(std::span<Form* const> forms, const isa::EncoderOptions& options) {
  for (Form* form : forms) form->exact = true;
  for (unsigned pass = 0; pass < 2; ++pass) {
    std::string source;
    for (const Form* form : forms)
      source += fmt::format("{}\n.balign {}, 0xff\n", form->exact ? withoutLowHalves(form->text) : "s_nop 0",
                            kSlotBytes);
    const isa::Encoded encoded = isa::encode(source, options);
    for (const isa::Encoded::Error& error : encoded.errors) {
      if (const std::size_t index = (error.line - 1) / 2; index < forms.size()) forms[index]->exact = false;
    }
    const std::string_view code = encoded.section(".text");
    if (code.size() != forms.size() * kSlotBytes) continue;
    for (std::size_t index = 0; index < forms.size(); ++index) {
      Form& form = *forms[index];
      std::string slot(asText(form.bytes));
      slot.resize(kSlotBytes, '\xff');
      form.exact &= code.substr(index * kSlotBytes, kSlotBytes) == slot;
      if (form.exact) form.text = withoutLowHalves(form.text);
    }
    return;
  }
  for (Form* form : forms) form->exact = false;
}

std::string withLastOperand(const Form& form, const std::string& operand) {
  return form.text.substr(0, form.text.rfind(' ') + 1) + operand;
}

}  // namespace

CodeReader::CodeReader(const Layout& layout, Labels& labels) : layout_(layout), labels_(labels) {
  for (const Layout::Descriptor& descriptor : layout.descriptors)
    descriptors_[descriptor.symbol->address] = {.bytes = descriptor.bytes, .role = Role::Descriptor};
}

const Form& CodeReader::formAt(std::span<const std::byte> code, unsigned waveSize) {
  auto& forms = forms_[waveSize / 64];
  for (std::size_t size = 4; size <= std::min(code.size(), kLongestInstruction); size += 4) {
    const auto known = forms.find(asText(code.first(size)));
    // A word that was no instruction may start one with other words after it.
    if (known != forms.end() && !known->second.text.empty()) return known->second;
  }
  const Target& target = *layout_.elf.targetId.target;
  const auto instruction = isa::decode(target, waveSize, code, 0);
  const bool decoded = instruction && instruction->size > 0 && instruction->size <= code.size();
  const auto bytes = code.first(decoded ? instruction->size : std::min<std::size_t>(4, code.size()));
  Form& form = forms[asText(bytes)] = decoded ? describe(*instruction, target, waveSize) : Form{};
  form.bytes = bytes;
  if (decoded) unchecked_.push_back(&form);
  return form;
}

std::vector<CodeLine> CodeReader::read(const Layout::Section& section) {
  // No instruction is read across a symbol, so data before a function cannot put its code out of step.
  std::vector<std::uint64_t> stops;
  for (const Layout::Symbol& symbol : layout_.symbols) {
    if (symbol.section == &section && symbol.address % 4 == 0) stops.push_back(symbol.address);
  }
  stops.push_back(section.end());
  std::vector<CodeLine> lines;
  const isa::CrashGuard guard;
  for (std::uint64_t address = section.address; const std::uint64_t stop : stops) {
    const unsigned waveSize = layout_.waveSizeAt(address);
    for (; address < stop; address += lines.back().form->bytes.size()) {
      const auto descriptor = descriptors_.find(address);
      const auto code = section.bytes.subspan(address - section.address, stop - address);
      lines.push_back({descriptor != descriptors_.end() ? &descriptor->second : &formAt(code, waveSize), {}});
    }
  }
  llvm::parallelFor(0, (unchecked_.size() + kFormsInBatch - 1) / kFormsInBatch, [&](std::size_t batch) {
    const auto rest = std::span(unchecked_).subspan(batch * kFormsInBatch);
    markExact(rest.first(std::min(rest.size(), kFormsInBatch)), {layout_.elf.targetId, layout_.waveSize()});
  });
  unchecked_.clear();

  std::uint64_t address = section.address;
  for (std::size_t index = 0; index < lines.size(); address += lines[index++].form->bytes.size()) {
    const Form& form = *lines[index].form;
    if (form.role == Role::GetPc)
      nameAddress(address + form.bytes.size(), std::span(lines).subspan(index + 1), form.sgpr);
    if (form.role != Role::Branch || !form.exact || address + form.constant - section.address >= section.size)
      continue;
    if (const auto target = labels_.refer(address + form.constant))
      lines[index].symbolic = withLastOperand(form, target->text());
  }
  return lines;
}

// Follows the pair that s_getpc_b64 set to `pc` through the additions to its two halves.
void CodeReader::nameAddress(std::uint64_t pc, std::span<CodeLine> following, unsigned pair) {
  std::vector<std::pair<CodeLine*, std::int64_t>> steps;  // each with how far its literal is from `pc`
  std::int64_t distance = 0;
  for (CodeLine& line : following.first(std::min(following.size(), kMostStepsToAddress))) {
    const Form& form = *line.form;
    if (form.role == (steps.empty() ? Role::AddLow : Role::AddHigh) && form.sgpr == pair + steps.size()) {
      steps.emplace_back(&line, distance + 4);
      if (steps.size() == 2) break;
    } else if (form.role != Role::ExtendPc &&
               (form.writes >> pair & decltype(form.writes)(steps.empty() ? 3 : 2)).any()) {
      return;
    }
    distance += static_cast<std::int64_t>(form.bytes.size());
  }
  if (steps.size() < 2 || steps[0].first->form->bytes.size() != 8) return;
  const auto half = [&](unsigned index) {
    return static_cast<std::uint64_t>(steps[index].first->form->constant);
  };
  const std::uint64_t address = pc + (half(1) << 32 | half(0));
  const std::optional<Labels::Reference> slot = labels_.symbolInGot(address);
  const std::optional<Labels::Reference> target = slot ? slot : labels_.refer(address);
  for (const char* part = "lo"; const auto& [line, literal] : steps) {
    if (target && line->form->bytes.size() == 8)
      line->symbolic = withLastOperand(
          *line->form, target->text(fmt::format("@{}32@{}", slot ? "gotpcrel" : "rel", part), literal));
    part = "hi";
  }
}

}  // namespace gcnkit::cli
