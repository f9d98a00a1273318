#include "object/program.h"

#include <algorithm>

#include "object/source_text.h"
#include "object/toolchain.h"
#include "target/input_error.h"

namespace gcnkit {

namespace fs = std::filesystem;

std::optional<std::string> includedName(const Statement& statement) {
  if (!statement.is(".include")) return std::nullopt;
  const std::string& operand = statement.operands;
  if (operand.size() < 2 || operand.front() != '"' || operand.find('"', 1) != operand.size() - 1)
    return std::nullopt;
  return operand.substr(1, operand.size() - 2);
}

Program::Program(const fs::path& source, std::string_view text, std::vector<fs::path> includePaths)
    : includePaths_(std::move(includePaths)) {
  files_.push_back({.path = source, .statements = splitStatements(text, source.string())});
  surveyNewFiles();
}

void Program::surveyNewFiles() {
  for (; surveyed_ < files_.size(); ++surveyed_) {
    File& file = files_[surveyed_];
    for (const Statement& statement : file.statements) survey(statement, file);
  }
}

void Program::survey(const Statement& statement, File& file) {
  if (const auto name = includedName(statement)) {
    if (name->find('\\') != std::string::npos) file.computesIncludes = true;
    include(*name, file);
  } else if (statement.is(".macro")) {
    const std::string name(leadingName(statement.operands));
    const std::size_t argument = name.find('\\');
    (argument == std::string::npos ? macroNames_ : macroPrefixes_).insert(name.substr(0, argument));
  } else if (statement.is(".altmacro")) {
    macroPrefixes_.insert("");  // arguments then need no backslash, so any word may be one
  } else if (statement.is(".loc") || (statement.is(".file") && !statement.operands.starts_with('"'))) {
    hasOwnLineTable_ = true;
  }
}

bool Program::include(const std::string& name, File& from) {
  if (from.includes.contains(name)) return false;
  // clang looks in the working folder and then along -I. The library's own files come first for the library.
  std::vector<fs::path> folders = {isInMacroLibrary(from.path) ? macroFolder() : ""};
  folders.insert(folders.end(), includePaths_.begin(), includePaths_.end());
  folders.push_back(from.path.parent_path());
  for (const fs::path& folder : folders) {
    std::error_code error;
    const fs::path canonical = fs::canonical(folder / name, error);
    if (error || fs::is_directory(canonical, error)) continue;
    const auto [entry, added] = indexByCanonicalPath_.try_emplace(canonical, files_.size());
    from.includes[name] = entry->second;
    if (!added) return true;
    File& file = files_.emplace_back(File{.path = folder / name});
    try {
      file.statements = splitStatements(readSourceText(file.path), file.path.string());
    } catch (const InputError& failure) {
      file.unreadable = failure.what();  // an error only if the .include is reached
    }
    return true;
  }
  return false;
}

bool Program::addComputedInclude(const std::string& name) {
  bool found = false;
  for (std::size_t index = 0; index < surveyed_; ++index) {
    if (files_[index].computesIncludes) found |= include(name, files_[index]);
  }
  surveyNewFiles();
  return found;
}

bool Program::mayBeMacro(const std::string& word) const {
  return word.find('\\') != std::string::npos || macroNames_.contains(word) ||
         std::ranges::any_of(macroPrefixes_,
                             [&](const std::string& prefix) { return word.starts_with(prefix); });
}

}  // namespace gcnkit
