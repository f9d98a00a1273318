#include "cli/command_line.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "check/colour.h"
#include "cli/reference/reference.h"
#include "support/text.h"

namespace gcnkit::cli {

void Options::required(const char* names, const char* valueName, std::string& value, const char* help) {
  app_.add_option(names, value, help)->type_name(valueName)->required();
}

void Options::required(const char* names, const char* valueName, std::vector<std::string>& values,
                       const char* help) {
  app_.add_option(names, values, help)->type_name(valueName)->required();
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

OptionReference referenceOf(const CLI::Option& option) {
  OptionReference reference{.value = option.get_positional() ? option.get_name() : option.get_type_name(),
                            .help = option.get_description(),
                            .required = option.get_required(),
                            .repeated = option.get_expected_max() > 1};
  for (const std::string& name : option.get_snames()) reference.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) reference.names.push_back("--" + name);
  return reference;
}

std::string generate(const std::string& form, const std::string& summary,
                     const std::vector<CommandEntry>& commands) {
  Reference reference{.version = GCNKIT_VERSION, .summary = summary};
  for (const CommandEntry& entry : commands) {
    CLI::App app;
    app.set_help_flag();  // removes it
    std::vector<std::string>* afterDashes = nullptr;
    Options options(app, afterDashes);
    entry.command->declare(options);
    reference.commands.push_back({entry.name, entry.summary, app.get_footer(), {}, afterDashes != nullptr});
    for (const CLI::Option* option : app.get_options())
      reference.commands.back().options.push_back(referenceOf(*option));
  }
  if (form == "man") return manPage(reference);
  if (form == "bash") return bashCompletion(reference);
  if (form == "zsh") return zshCompletion(reference);
  throw CLI::ValidationError(fmt::format("--generate takes man, bash or zsh, not '{}'", form));
}

}  // namespace

int runCommandLine(const std::vector<CommandEntry>& commands, std::vector<std::string> arguments) {
  CLI::App app("Builds, checks and runs AMD GPU assembly, on an emulator or on a card.", "gcnkit");
  app.set_version_flag("--version", "gcnkit " GCNKIT_VERSION);
  const auto print = [&](const std::string& form) {
    fmt::print("{}", generate(form, app.get_description(), commands));
    throw CLI::Success();
  };
  app.add_option_function<std::string>("--generate", print, "Print the man page, or completion for a shell")
      ->type_name("man|bash|zsh");
  app.require_subcommand(1);
  if (!arguments.empty() && arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  const CommandEntry* chosen = arguments.empty() ? nullptr : findCommand(commands, arguments.front());
  const std::string self = chosen ? fmt::format("gcnkit {}", chosen->name) : "gcnkit";
  std::vector<std::string>* afterDashes = nullptr;
  try {
    for (const CommandEntry& entry : commands) {
      Options options(*app.add_subcommand(entry.name, entry.summary), afterDashes);
      if (&entry == chosen) entry.command->declare(options);
    }
    if (const auto dashes = std::ranges::find(arguments, "--"); afterDashes && dashes != arguments.end()) {
      afterDashes->assign(dashes + 1, arguments.end());
      arguments.erase(dashes, arguments.end());
    }
    if (!chosen && (arguments.empty() || !arguments.front().starts_with('-'))) {
      std::vector<std::string> names(commands.size());
      std::ranges::transform(commands, names.begin(), &CommandEntry::name);
      throw CLI::ValidationError(fmt::format(
          "{}; the commands are {}",
          arguments.empty() ? "name a command" : "there is no command '" + arguments.front() + "'",
          listed(names)));
    }
    std::ranges::reverse(arguments);  // as CLI11 wants them
    app.parse(arguments);
    if (!chosen) throw CLI::ValidationError("the command must come first");
    const int status = chosen->command->run();
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return status;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const bool noDashes = afterDashes != nullptr && afterDashes->empty() &&
                          dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
    printMessages(fmt::format("{0}: error: {1}\n{2}  see: {0} --help\n", self, error.what(),
                              noDashes ? "  fix: put -- before the program\n" : ""));
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    // A compiler's messages carry their own places and labels.
    const std::string label = message.find("error: ") == std::string_view::npos ? self + ": error: " : "";
    printMessages(fmt::format("{}{}{}", label, message, message.ends_with('\n') ? "" : "\n"));
  }
  return kBadInput;
}

}  // namespace gcnkit::cli
