#include "object/input_files.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gcnkit {

namespace fs = std::filesystem;

std::vector<fs::path> inputFiles(const Program& program, std::string_view text,
                                 const std::vector<fs::path>& includePaths) {
  std::set<std::string> names;
  for (const Program::File& file : program.files()) {
    names.insert(file.path);
    for (const Statement& statement : file.statements) {
      if (!statement.is(".incbin")) continue;
      const std::string name = llvm::StringRef(statement.operands).split('"').second.split('"').first.str();
      names.insert(name);
      for (const fs::path& folder : includePaths) names.insert(folder / name);
    }
  }
  // A header of definitions leaves only a line marker. A statement after the marker comes from the file that
  // it names.
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (!line.starts_with("# ")) continue;
    for (const Statement& statement : splitStatements(line.str() + "\nany\n", ""))
      names.insert(statement.origin.file);
  }
  std::set<fs::path> files;
  for (const std::string& name : names) {
    if (std::error_code missing; fs::is_regular_file(name, missing)) files.insert(fs::absolute(name));
  }
  return {files.begin(), files.end()};
}

}  // namespace gcnkit
