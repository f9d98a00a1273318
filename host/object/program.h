#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "object/statements.h"

namespace gcnkit {

// A source and every file that it might include. Conditions are not evaluated; that is clang's work.
class Program {
 public:
  struct File {
    std::filesystem::path path;
    std::vector<Statement> statements;
    std::string unreadable;                       // why, if it is
    std::map<std::string, std::size_t> includes;  // the file that each name leads to from here
    bool computesIncludes = false;
  };

  Program(const std::filesystem::path& source, std::string_view text,
          std::vector<std::filesystem::path> includePaths);

  const std::deque<File>& files() const { return files_; }  // the source is the first
  // Adds a name that a macro argument gave to an .include. Returns whether that reached a file anew.
  bool addComputedInclude(const std::string& name);
  // False only where `word` is surely not a macro's name.
  bool mayBeMacro(const std::string& word) const;
  // Whether it has .loc or numbered .file directives, as a compiler's output with -g does.
  bool hasOwnLineTable() const { return hasOwnLineTable_; }

 private:
  void surveyNewFiles();
  void survey(const Statement& statement, File& file);
  bool include(const std::string& name, File& from);

  std::vector<std::filesystem::path> includePaths_;
  std::deque<File> files_;
  std::size_t surveyed_ = 0;
  std::map<std::filesystem::path, std::size_t> indexByCanonicalPath_;
  std::set<std::string> macroNames_;
  std::set<std::string> macroPrefixes_;  // of names that are computed
  bool hasOwnLineTable_ = false;
};

// What is between the quotes of an .include; nothing for any other statement.
std::optional<std::string> includedName(const Statement& statement);

}  // namespace gcnkit
