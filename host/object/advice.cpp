#include "object/advice.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <future>
#include <mutex>

#include "object/clang.h"
#include "target/target.h"

namespace gcnkit {
namespace {

using llvm::StringRef;

constexpr StringRef kOtherTarget = "instruction not supported on this GPU";

bool isVersion2Directive(std::string_view word) {
  return word.starts_with(".hsa_code_object_") || word == ".amdgpu_hsa_kernel" ||
         word == ".amd_kernel_code_t" || word == ".amd_amdgpu_hsa_metadata";
}

// A target that has the mnemonic complains of its operands, if of anything.
bool hasMnemonic(const Target& target, const std::string& mnemonic) {
  const ScratchFolder scratch;
  const ClangResult result =
      runClang({"-target", "amdgcn-amd-amdhsa", fmt::format("-mcpu={}", target.name), "-c", "-o",
                scratch.path() / "probe.o", scratch.write("probe.s", mnemonic + '\n')},
               scratch);
  return !StringRef(result.messages).contains(kOtherTarget);
}

// Nothing once a process has asked of several mnemonics, since each costs a run of clang for every target.
std::optional<std::string> targetsWith(const std::string& mnemonic) {
  constexpr std::size_t kMostMnemonics = 4;
  static std::mutex mutex;
  static std::map<std::string, std::string> known;
  const std::lock_guard lock(mutex);
  if (known.contains(mnemonic)) return known[mnemonic];
  if (known.size() == kMostMnemonics) return std::nullopt;
  std::vector<std::future<bool>> answers;
  for (const Target& target : allTargets()) answers.push_back(std::async(hasMnemonic, target, mnemonic));
  std::string names;
  for (std::size_t index = 0; index < answers.size(); ++index) {
    if (answers[index].get())
      names += fmt::format("{}{}", names.empty() ? "" : ", ", allTargets()[index].name);
  }
  return known[mnemonic] = names;
}

std::optional<Advice> adviceOnInstruction(StringRef error, std::string_view quote) {
  const std::vector<Statement> statements = splitStatements(std::string(quote) + '\n', "");
  const std::optional<std::string> targets =
      statements.empty() ? std::nullopt : targetsWith(statements.front().word);
  if (!targets) return std::nullopt;
  return Advice{fmt::format("{}; {} is on {}", error.str(), statements.front().word,
                            targets->empty() ? "no target that gcnkit knows" : *targets)};
}

// The keys of a list's item stand under its first key, to the right of the dash.
std::optional<Advice> adviceOnIndentation(const Program::File& file) {
  std::size_t dash = StringRef::npos;  // the column of the one on the line before
  for (const Statement& statement : file.statements) {
    const StringRef text = StringRef(statement.text).ltrim(' ');
    if (statement.block != Statement::Block::Metadata || text.trim().empty()) continue;
    const std::size_t column = statement.text.size() - text.size();
    if (text.starts_with("\t"))
      return Advice{"this line of metadata is indented with a tab, which YAML forbids; use spaces", true,
                    &statement};
    if (text.starts_with(".") && dash != StringRef::npos && column <= dash) {
      return Advice{
          "the metadata has lost its indentation, which YAML needs. This key belongs to the `-` item above, "
          "so it must start in the column of that item's first key",
          true, &statement};
    }
    dash = text.starts_with("- .") ? column : StringRef::npos;
  }
  return std::nullopt;
}

Advice adviceOnMetadata(const Program& program) {
  for (const Program::File& file : program.files()) {
    if (const auto advice = adviceOnIndentation(file)) return *advice;
  }
  return {
      "invalid HSA metadata in the block that ends here. It must be YAML with amdhsa.version and "
      "amdhsa.kernels."
      " Each kernel needs .name, .symbol, .kernarg_segment_size, .kernarg_segment_align,"
      " .group_segment_fixed_size, .private_segment_fixed_size, .wavefront_size, .sgpr_count, .vgpr_count and"
      " .max_flat_workgroup_size, and each argument .offset, .size and a known .value_kind",
      true};
}

std::optional<Advice> adviceOnName(StringRef error, StringRef expression) {
  const std::string_view name = leadingName(expression.ltrim("( "));
  if (name.empty() || (!llvm::isAlpha(name.front()) && name.front() != '_')) return std::nullopt;
  return Advice{fmt::format("{}; is '{}' spelt right, and declared above this line?", error.str(), name)};
}

// .kernel refers to a label that only .end_kernel defines, and whose name is the message.
Advice adviceOnOpenKernel(StringRef message, const Program& program) {
  for (const Program::File& file : program.files()) {
    for (const Statement& statement : file.statements) {
      if (statement.word == ".kernel" &&
          message.contains(fmt::format("'{}'", leadingName(statement.operands))))
        return {message.str(), true, &statement};
    }
  }
  return {message.str(), true};
}

}  // namespace

std::optional<Advice> adviceOn(std::string_view words, std::string_view quote, std::size_t column,
                               const Statement* statement, const Program& program) {
  const StringRef error = words;
  if (statement != nullptr && isVersion2Directive(statement->word)) {
    return Advice{
        statement->word +
            " belongs to code object v2, which LLVM no longer assembles. Remove the .hsa_code_object_* and"
            " .amdgpu_hsa_kernel lines, replace each .amd_kernel_code_t block with an .amdhsa_kernel block in"
            " .rodata, and list the kernel's arguments in an .amdgpu_metadata block",
        true};
  }
  if (error.starts_with("macros cannot be nested")) {
    return Advice{error.split(". ").first.str() + "; does a macro call itself without end?", true};
  }
  if (error == ".amdhsa_accum_offset directive is required") {
    return Advice{error.str() +
                      ": this target keeps VGPRs and AGPRs in one file, and that says where the AGPRs start."
                      " Add `.amdhsa_accum_offset N` to the block, where N is the number of VGPRs rounded up "
                      "to a multiple of 4",
                  true};
  }
  if (error == "unknown directive" && statement != nullptr && statement->word == ".kernel")
    return Advice{".kernel is a macro; put `.include \"gcnkit.inc\"` above it", true};
  if (error == "expected absolute expression")
    return adviceOnName(error, StringRef(quote).substr(column - 1));
  if (StringRef label = error; label.consume_front("symbol '.L: "))
    return adviceOnOpenKernel(label.split("' can not").first, program);
  if (error == "invalid HSA metadata") return adviceOnMetadata(program);
  return error.starts_with(kOtherTarget) ? adviceOnInstruction(error, quote) : std::nullopt;
}

}  // namespace gcnkit
