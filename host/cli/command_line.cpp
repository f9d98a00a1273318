#include "cli/command_line.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "check/colour.h"

namespace gcnkit::cli {

void Options::required(const char* names, const char* valueName, std::string& value, const char* help) {
  app_.add_option(names, value, help)->type_name(valueName)->required();
}

void Options::optional(const char* names, const char* valueName, std::string& value, const char* help) {
  app_.add_option(names, value, help)->type_name(valueName);
}

void Options::repeated(const char* names, const char* valueName, std::vector<std::string>& values,
                       const char* help) {
  app_.add_option(names, values, help)->type_name(valueName)->allow_extra_args(names[0] != '-');
}

void Options::flag(const char* names, bool& value, const char* help) { app_.add_flag(names, value, help); }

void Options::afterDashes(std::vector<std::string>& words, const char* help) {
  afterDashes_ = &words;
  note(help);
}

void Options::example(const char* command) { note(fmt::format("Example:\n  {}", command).c_str()); }

void Options::note(const char* text) {
  const std::string earlier = app_.get_footer();
  app_.footer(earlier.empty() ? text : earlier + "\n\n" + text);
}

namespace {

const CommandEntry* findCommand(const std::vector<CommandEntry>& commands, const std::string& name) {
  const auto found = std::ranges::find(commands, name, &CommandEntry::name);
  return found == commands.end() ? nullptr : &*found;
}

}  // namespace

int runCommandLine(const std::vector<CommandEntry>& commands, std::vector<std::string> arguments) {
  CLI::App app("Builds, checks and runs AMD GPU assembly, on an emulator or on a card.", "gcnkit");
  app.set_version_flag("--version", "gcnkit " GCNKIT_VERSION);
  app.require_subcommand(1);
  const CommandEntry* chosen = arguments.empty() ? nullptr : findCommand(commands, arguments.front());
  const std::string self = chosen ? fmt::format("gcnkit {}", chosen->name) : "gcnkit";
  try {
    std::vector<std::string>* afterDashes = nullptr;
    for (const CommandEntry& entry : commands) {
      Options options(*app.add_subcommand(entry.name, entry.summary), afterDashes);
      if (&entry == chosen) entry.command->declare(options);
    }
    if (const auto dashes = std::ranges::find(arguments, "--"); afterDashes && dashes != arguments.end()) {
      afterDashes->assign(dashes + 1, arguments.end());
      arguments.erase(dashes, arguments.end());
    }
    if (!chosen && !arguments.empty() && !arguments.front().starts_with('-')) {
      throw CLI::ValidationError(fmt::format("there is no command '{}'", arguments.front()));
    }
    std::ranges::reverse(arguments);  // as CLI11 wants them
    app.parse(arguments);
    if (!chosen) throw CLI::ValidationError("the command must come first");
    return chosen->command->run();
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    printMessages(fmt::format("{0}: error: {1}\n  see: {0} --help\n", self, error.what()));
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    // A compiler's messages carry their own places and labels.
    const std::string label = message.find("error: ") == std::string_view::npos ? self + ": error: " : "";
    printMessages(fmt::format("{}{}{}", label, message, message.ends_with('\n') ? "" : "\n"));
  }
  return kBadInput;
}

}  // namespace gcnkit::cli
