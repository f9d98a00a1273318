#include <fmt/core.h>
#include <llvm/TargetParser/TargetParser.h>

#include "check/colour.h"
#include "cli/commands.h"
#include "cli/disasm/source.h"
#include "cli/input_file.h"
#include "cli/progress.h"
#include "cli/source_options.h"
#include "hip/environment.h"
#include "support/counts.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using Bytes = std::span<const std::byte>;

std::string buildOptions(const Layout& layout) {
  const TargetId& id = layout.elf.targetId;
  return fmt::format("--arch {}{}", id.text(),
                     layout.waveSize() == id.target->defaultWaveSize() ? "" : " --wave64");
}

// Of several objects in one source, a build takes the one that code_object numbers, or the first for its
// target.
std::string guardFor(unsigned number, const Target& target) {
  const llvm::AMDGPU::IsaVersion version = llvm::AMDGPU::getIsaVersion(target.name);
  return fmt::format(
      ".ifndef code_object\n"
      ".if .amdgcn.gfx_generation_number == {1} && .amdgcn.gfx_generation_minor == {2} && "
      ".amdgcn.gfx_generation_stepping == {3}\n"
      ".set code_object, {0}\n.endif\n.endif\n.ifdef code_object\n.if code_object == {0}\n.set "
      "code_object_found, 1\n",
      number, version.Major, version.Minor, version.Stepping);
}

constexpr const char* kEndOfSeveral =
    ".ifndef code_object_found\n.error \"no code object here has this target or number\"\n.endif\n";

class Disasm : public Command {
 public:
  void declare(Options& options) override {
    options.required("FILE", "", file_, "A code object, a bundle, a HIP program or library, or source");
    options.optional("--arch", "TARGETS", arch_, "Only the code for these targets");
    options.optional("--object", "N", object_, "Only this code object, as --list numbers them");
    options.flag("--list", list_, "List the code objects instead");
    options.flag("--encodings", comments_.encodings, "Add each instruction's address and words");
    options.flag("--lines", comments_.lines, "Add the source lines that the code came from");
    source_.declare(options);
    options.example("gcnkit disasm librocrand.so --arch gfx90a:xnack- --object 5 > rocrand.s");
  }

  int run() override {
    if (!arch_.empty()) targets_ = hip::parseTargets(arch_);
    if (!object_.empty()) number_ = parseCount(object_, 1, UINT32_MAX, "--object");
    const InputFile file(file_);
    if (file.kind() != InputFile::Kind::Source) return disassemble(file);
    if (const auto declared = targets_.empty() ? file.declaredTarget() : std::nullopt) targets_ = {*declared};
    if (targets_.size() != 1)
      throw InputError(file_ + " is not a code object; to assemble it first, give --arch one target");
    const Assembled assembled = assemble(file_, source_.forTarget(targets_.front()));
    printMessages(assembled.warnings);
    return disassemble(InputFile(file_, assembled.codeObject));
  }

 private:
  int disassemble(const InputFile& file) const {
    std::size_t count = 0;
    file.forEachObject(targets_, [&](const HeldObject&) { ++count; }, number_);
    if (count == 0) {
      throw InputError(fmt::format("{} has no code object{}{}", file_, object_.empty() ? "" : " " + object_,
                                   arch_.empty() ? "" : " for " + arch_));
    }
    Progress progress("disassembling", count);
    const auto show = [&](const HeldObject& object) {
      // A bundle's entry need not be aligned.
      const std::vector<std::byte> aligned(object.bytes.begin(), object.bytes.end());
      list_ ? list(object.number, object.builtFor, aligned) : write(object.number, aligned, count > 1);
      progress.advance();
    };
    file.forEachObject(targets_, show, number_);
    if (count > 1 && !list_) fmt::print("{}", kEndOfSeveral);
    return kFine;
  }

  static void list(unsigned number, std::string_view id, Bytes bytes) {
    const std::size_t kernels = Layout(bytes).descriptors.size();
    fmt::print("{:>4}  {:<24}{:>10} bytes  {}\n", number, id, bytes.size(), counted(kernels, "kernel"));
  }

  void write(unsigned number, Bytes bytes, bool oneOfSeveral) const {
    const Layout layout(bytes);
    const std::string source = sourceOf(layout, comments_);
    if (!oneOfSeveral) return fmt::print("; Build with {}\n{}", buildOptions(layout), source);
    fmt::print("; Build with {} --defsym code_object={}\n{}{}.endif\n.endif\n\n", buildOptions(layout),
               number, guardFor(number, *layout.elf.targetId.target), source);
  }

  std::string file_;
  std::string arch_;
  std::string object_;
  bool list_ = false;
  Comments comments_;
  SourceOptions source_;

  std::vector<TargetId> targets_;
  unsigned number_ = 0;
};

}  // namespace

std::unique_ptr<Command> disasmCommand() { return std::make_unique<Disasm>(); }

}  // namespace gcnkit::cli
