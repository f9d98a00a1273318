#pragma once

// What the commands declare, and the man page and shell completion that are written from it.

#include <string>
#include <vector>

namespace gcnkit::cli {

struct OptionReference {
  std::vector<std::string> names;  // with their dashes; none for a positional argument
  std::string value;               // such as FILE or all|bounds; empty for a flag
  std::string help;
  bool required = false;
  bool repeated = false;
};

struct CommandReference {
  std::string name;
  std::string summary;
  std::string notes;  // the end of --help
  std::vector<OptionReference> options;
  bool takesProgram = false;  // after --
};

struct Reference {
  std::string version;
  std::string summary;
  std::vector<CommandReference> commands;
};

std::string manPage(const Reference& reference);
std::string bashCompletion(const Reference& reference);
std::string zshCompletion(const Reference& reference);

}  // namespace gcnkit::cli
