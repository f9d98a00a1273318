#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "object/assembler.h"

// The data files in cases/. docs/checks.md gives their format.
namespace gcnkit::test {

struct Expectation {
  unsigned line = 0;
  std::string kind;  // error, warning or note
  std::string rule;  // none for a note
  std::vector<std::string> targets;
  std::vector<std::string> phrases;
};

struct Case {
  std::string file;
  unsigned line = 0;  // of its heading; the body follows
  std::string title;
  std::set<std::string> rules;  // those that it is about; others are not looked at
  std::vector<std::string> targets;
  std::set<std::string> options;
  std::vector<std::string> body;
  std::map<std::string, std::string> descriptor;
  std::map<std::string, std::string> metadata;
  std::vector<Expectation> expectations;
};

std::vector<Case> readCases(const std::filesystem::path& file);
std::vector<Case> readCaseFolder(const std::filesystem::path& folder);
// Whether a list of names, ranges and features takes in the target.
bool selects(const std::vector<std::string>& targets, const Target& target);

// One source with a kernel for each case, named k0, k1 and so on.
struct Batch {
  std::string source;
  std::vector<unsigned> headingLines;  // where each case's heading stands in it
};
Batch writeBatch(const std::vector<const Case*>& cases, const AssemblyOptions& options);

}  // namespace gcnkit::test
