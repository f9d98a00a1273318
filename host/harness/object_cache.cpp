#include "harness/object_cache.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/xxhash.h>

#include <set>

#include "object/source_text.h"
#include "object/toolchain.h"
#include "support/files.h"

namespace gcnkit {
namespace {

namespace fs = std::filesystem;

std::string hashOf(llvm::StringRef text) { return fmt::format("{:016x}", llvm::xxh3_64bits(text)); }

// Everything that a source's code object depends on. A name is looked up in every folder that the assembler
// might try, so that a file which comes to hide another is seen too.
class Fingerprint {
 public:
  explicit Fingerprint(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  void addProgram(const fs::path& program) {
    std::error_code missing;
    text_ += fmt::format("{} {}\n", program.string(),
                         fs::last_write_time(program, missing).time_since_epoch().count());
  }

  void addSource(const fs::path& file) {
    if (!seen_.insert(fs::weakly_canonical(file)).second) return;
    const std::string source = readSourceText(file);
    text_ += fmt::format("{} {}\n", file.string(), hashOf(source));
    const std::string lowered = llvm::StringRef(source).lower();
    complete_ = complete_ && lowered.find(".incbin") == std::string::npos;
    constexpr std::string_view kInclude = ".include";
    for (auto at = lowered.find(kInclude); at != std::string::npos; at = lowered.find(kInclude, at + 1)) {
      addIncluded(llvm::StringRef(source).substr(at + kInclude.size()).split('\n').first.ltrim(), file);
    }
  }

  // Without a complete list of inputs, no earlier result can be trusted.
  bool complete() const { return complete_; }
  std::string hash() const { return hashOf(text_); }

 private:
  void addIncluded(llvm::StringRef operand, const fs::path& from) {
    if (operand.contains('\\')) complete_ = false;  // a macro makes the name
    if (!operand.consume_front("\"")) return;
    const fs::path name = operand.split('"').first.str();
    std::vector<fs::path> folders = folders_;
    folders.push_back(from.parent_path());
    for (const fs::path& folder : folders) {
      std::error_code missing;
      if (fs::is_regular_file(folder / name, missing)) addSource(folder / name);
    }
  }

  std::vector<fs::path> folders_;
  std::set<fs::path> seen_;
  std::string text_;
  bool complete_ = true;
};

// Keeps one code object in each folder, so that the cache does not grow with the number of edits.
void replaceContents(const fs::path& file, std::span<const std::byte> bytes) {
  std::error_code ignored;  // writing the file reports what matters
  fs::create_directories(file.parent_path(), ignored);
  for (const auto& old : fs::directory_iterator(file.parent_path(), ignored)) {
    if (old.path().extension() == file.extension() && old.path() != file) fs::remove(old, ignored);
  }
  writeFile(file, asText(bytes));
}

}  // namespace

fs::path programPath() { return fs::read_symlink("/proc/self/exe"); }

fs::path cachedCodeObject(const fs::path& source, const AssemblyOptions& options, const fs::path& folder) {
  std::vector<fs::path> folders = options.includePaths;
  folders.insert(folders.end(), {fs::current_path(), source.parent_path(), macroFolder()});
  Fingerprint inputs(folders);
  inputs.addProgram(clangPath());
  inputs.addProgram(gcnkitBinary());
  inputs.addSource(source);

  std::string variant = fmt::format("{} {} {} {} {}", fs::absolute(source).string(), source.string(),
                                    options.target.text(), options.wave64, options.codeObjectVersion);
  for (const std::string& definition : options.definitions) variant += " " + definition;
  for (const fs::path& path : options.includePaths) variant += " " + path.string();
  fs::path file = folder / (source.stem().string() + "-" + hashOf(variant)) / (inputs.hash() + ".hsaco");
  if (inputs.complete() && fs::exists(file)) return file;

  const Assembled assembled = assemble(source, options);
  if (!assembled.warnings.empty()) {
    fmt::print(stderr, "{}", assembled.warnings);
    file.replace_filename("warned.hsaco");  // never found, so that the warnings are shown on each run
  }
  replaceContents(file, assembled.codeObject);
  return file;
}

}  // namespace gcnkit
