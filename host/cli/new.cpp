#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

#include "cli/commands.h"
#include "object/assembler.h"
#include "object/code_object.h"
#include "object/toolchain.h"
#include "support/files.h"
#include "support/scratch_folder.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 64;

constexpr const char* kKernel = R"(; out[i] = in[i] + 1 for every i below n, one element a work-item.
.include "gcnkit.inc"

.kernel {0}
  .arg n, uint
  .arg in, uint*, const
  .arg out, uint*
  .builtin group_size_x
  .sgpr first
  .sgprs 4, ins, outs
  .vgpr offset, value
.body
  group_start first
  buffer_slice ins, in, s[first], s[n], 4  ; the bounds drop the lanes past n
  buffer_slice outs, out, s[first], s[n], 4
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  buffer_load dword, value, offset, ins
  wait_loads
  add_u32 v[value], 1, v[value]
  buffer_store dword, value, offset, outs
.end_kernel
)";

constexpr const char* kTest = R"(#include "harness/harness.h"

using namespace gcnkit;

KERNEL_TEST({0}, MatchesReference) {{
  for (const unsigned n : {{0, 1, 255, 257, 10'000}}) {{
    const Buffer in(edgeValues<unsigned>(n));
    const Buffer<unsigned> out(n);
    launch("{0}", cover(n), n, in, out);
    expect(out, [&](std::size_t i) {{ return in[i] + 1; }});
  }}
}}
)";

void build(const std::string& name, const Target& target) {
  const ScratchFolder scratch;
  const Assembled assembled =
      assemble(scratch.write(name + ".s", fmt::format(kKernel, name)), {.target = {.target = &target}});
  if (CodeObject::parse(assembled.codeObject, name)->findKernel(name) == nullptr)
    throw InputError("the kernel is lost");
}

// Only the assembler knows all the names that registers, the macros and YAML have taken.
void checkNameIsFree(const std::string& name) {
  for (const Target* target : {&allTargets().front(), &allTargets().back()}) {
    try {
      build(name, *target);
    } catch (const InputError&) {
      build("any_name", *target);  // throws if the toolchain is at fault
      throw InputError(
          fmt::format("'{}' cannot name a kernel: the assembler or the kernel's own code uses it", name));
    }
  }
}

class New : public Command {
 public:
  void declare(Options& options) override {
    options.required("NAME", "", name_, "The kernel's name");
    options.optional("--in", "FOLDER", parent_, "Where to make the folder NAME (default: asm)");
    options.example("gcnkit new scale");
  }

  int run() override {
    if (name_.size() > kLongestName || !llvm::Regex("^[A-Za-z](_?[A-Za-z0-9])*$").match(name_)) {
      throw InputError(
          fmt::format("'{}' cannot name a kernel: start with a letter, and use up to {} letters, digits and "
                      "single underscores between them",
                      name_, kLongestName));
    }
    const fs::path folder = fs::path(parent_) / name_;
    const std::string taken = folder.string() + " already exists; choose another name";
    std::error_code error;
    if (fs::exists(fs::symlink_status(folder, error))) throw InputError(taken);
    checkNameIsFree(name_);

    if (!fs::create_directories(folder, error)) {
      throw InputError(error ? fmt::format("cannot make {}: {}", folder.string(), error.message()) : taken);
    }
    const std::string stem = folder / name_;
    try {
      writeFile(stem + ".s", fmt::format(kKernel, name_));
      writeFile(stem + "_test.cpp", fmt::format(kTest, name_));
    } catch (const InputError&) {
      fs::remove_all(folder, error);
      throw;
    }
    fmt::print("made {0}.s\nmade {0}_test.cpp\n", stem);
    const bool installed = fs::exists(gcnkitRoot() / "lib/cmake/gcnkit", error);
    if (installed) fmt::print("add to CMakeLists.txt: gcnkit_add_kernel({}.s)\n", stem);
    return kFine;
  }

 private:
  std::string name_;
  std::string parent_ = "asm";
};

}  // namespace

std::unique_ptr<Command> newCommand() { return std::make_unique<New>(); }

}  // namespace gcnkit::cli
