#pragma once

#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace gcnkit::cli {

enum ExitStatus { kFine = 0, kCheckerError = 1, kBadInput = 2 };

// What a command declares its arguments to. It keeps CLI11, which is slow to compile, to one file.
// Names are as CLI11 takes them: "-o,--output" for an option, "FILE" for a positional argument.
class Options {
 public:
  Options(CLI::App& app, std::vector<std::string>*& afterDashes) : app_(app), afterDashes_(afterDashes) {}

  void required(const char* names, const char* valueName, std::string& value, const char* help);
  void required(const char* names, const char* valueName, std::vector<std::string>& values, const char* help);
  void optional(const char* names, const char* valueName, std::string& value, const char* help);
  void repeated(const char* names, const char* valueName, std::vector<std::string>& values, const char* help);
  void flag(const char* names, bool& value, const char* help);
  // Takes all that follows `--`, untouched.
  void afterDashes(std::vector<std::string>& words, const char* help);
  // A command line for the end of --help. Every command gives at least one.
  void example(const char* command);
  // A paragraph for the end of --help.
  void note(const char* text);

 private:
  CLI::App& app_;
  std::vector<std::string>*& afterDashes_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Options& options) = 0;
  // Returns the exit status. What it throws is printed, and the status is kBadInput.
  virtual int run() = 0;
};

struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> command;
};

int runCommandLine(const std::vector<CommandEntry>& commands, std::vector<std::string> arguments);

}  // namespace gcnkit::cli
