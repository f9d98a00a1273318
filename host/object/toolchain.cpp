#include "object/toolchain.h"

#include <dlfcn.h>
#include <link.h>
#include <llvm/Support/Program.h>

#include "support/text.h"

namespace gcnkit {

namespace fs = std::filesystem;

fs::path clangPath() {
  if (const std::string_view chosen = environmentVariable("GCNKIT_CLANG"); !chosen.empty()) return chosen;
  if (std::error_code missing; fs::exists(GCNKIT_DEFAULT_CLANG, missing)) return GCNKIT_DEFAULT_CLANG;
  const auto onPath = llvm::sys::findProgramByName("clang");
  return onPath ? *onPath : GCNKIT_DEFAULT_CLANG;
}

fs::path linkerPath() {
  const auto clang = llvm::sys::findProgramByName(clangPath().string());
  std::error_code missing;
  const fs::path beside = fs::canonical(clang ? *clang : "", missing).replace_filename("ld.lld");
  return !missing && fs::exists(beside, missing) ? beside : "ld.lld";
}

fs::path gcnkitBinary() {
  static const fs::path binary = [] {
    Dl_info info;
    link_map* map = nullptr;
    dladdr1(reinterpret_cast<void*>(&findAbove), &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
    return fs::weakly_canonical(*map->l_name != '\0' ? map->l_name : "/proc/self/exe");
  }();
  return binary;
}

fs::path gcnkitRoot() {
  // With no share/gcnkit, messages name the place where an installation would have it.
  static const fs::path root =
      findAbove(gcnkitBinary(), "share/gcnkit").value_or(gcnkitBinary()).parent_path().parent_path();
  return root;
}

fs::path macroFolder() {
  static const fs::path folder = fs::weakly_canonical(gcnkitRoot() / "share/gcnkit/macros");
  return folder;
}

bool isInMacroLibrary(const fs::path& file) { return file.parent_path() == macroFolder(); }

std::optional<fs::path> findAbove(const fs::path& start, const fs::path& name) {
  for (fs::path folder = start; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (std::error_code missing; fs::exists(folder / name, missing)) return folder / name;
  }
  return std::nullopt;
}

}  // namespace gcnkit
