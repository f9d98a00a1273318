#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "cli/reference/reference.h"
#include "target/availability.h"

namespace gcnkit::cli {
namespace {

// What an argument's value can be, as its name tells.
struct Values {
  enum Kind { Unknown, Files, Folders, Words } kind = Unknown;
  std::string words;

  explicit Values(const OptionReference& option) {
    const llvm::StringRef name = option.value;
    if (name.starts_with("TARGET")) {
      kind = Words;
      if (llvm::StringRef(option.help).contains("all")) words = "all ";
      for (const Target& target : allTargets()) {
        if (isAvailable(target)) words += fmt::format("{} ", target.name);
      }
    } else if (llvm::Regex("^[a-z0-9]+(\\|[a-z0-9]+)+$").match(name)) {
      kind = Words;
      words = llvm::join(llvm::split(name, '|'), " ");
    } else if (name == "FOLDER") {
      kind = Folders;
    } else if (name.contains("FILE")) {
      kind = Files;
    }
  }
};

constexpr const char* kBash = R"text(# Completion for gcnkit in bash. Written by `gcnkit --generate bash`.
_gcnkit() {{
  local word=$2 previous=$3 words= at
  COMPREPLY=()
  # Bash splits --arch=gfx942 into three words.
  [[ $word == = ]] && word=
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  for ((at = 2; at < COMP_CWORD; ++at)); do
    [[ ${{COMP_WORDS[at]}} == -- ]] || continue
    ((at + 1 == COMP_CWORD)) && [[ $word != */* ]] && mapfile -t COMPREPLY < <(compgen -c -- "$word")
    return 0
  done
  if ((COMP_CWORD == 1)); then
    words='{commands}--help --version'
  else
    case ${{COMP_WORDS[1]}}:$previous in
{cases}    esac
  fi
  [[ -z $words ]] || mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
# With no reply, bash offers files.
complete -o default -F _gcnkit gcnkit
)text";

constexpr const char* kZsh = R"text(#compdef gcnkit
# Written by `gcnkit --generate zsh`.
local -a commands=(
{commands})
if ((CURRENT == 2)); then
  _describe command commands
  return
fi
shift words
((CURRENT--))
local dashes=${{words[(i)--]}}
case $words[1] in
{cases}esac
)text";

constexpr const char* kZshProgram = R"text(    if ((dashes < CURRENT)); then
      shift $dashes words
      ((CURRENT -= dashes))
      _normal
      return
    fi
)text";

std::string bashAction(const Values& values) {
  switch (values.kind) {
    case Values::Files: return "";
    case Values::Folders: return "compopt +o default -o dirnames 2>/dev/null ";
    case Values::Words: return fmt::format("words='{}' ", values.words);
    default: return "compopt +o default 2>/dev/null ";
  }
}

std::string zshAction(const Values& values) {
  switch (values.kind) {
    case Values::Files: return "_files";
    case Values::Folders: return "_files -/";
    case Values::Words: return "(" + values.words + ")";
    default: return " ";
  }
}

// For the inside of a specification in single quotes.
std::string zshText(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (llvm::StringRef("[]:\\").contains(letter)) escaped += '\\';
    escaped += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return escaped;
}

std::string zshSpecifications(const OptionReference& option) {
  const char* many = option.repeated ? "*" : "";
  const std::string value =
      option.value.empty() ? "" : fmt::format(":{}:{}", zshText(option.value), zshAction(Values(option)));
  if (option.names.empty()) return fmt::format(" \\\n      '{}{}'", many, value);
  std::string text;
  for (const std::string& name : option.names) {
    const char* joiner = value.empty() ? "" : name.starts_with("--") ? "=" : "+";
    text += fmt::format(" \\\n      '{}{}{}[{}]{}'", many, name, joiner, zshText(option.help), value);
  }
  return text;
}

}  // namespace

std::string bashCompletion(const Reference& reference) {
  std::string commands, cases;
  for (const CommandReference& command : reference.commands) {
    commands += command.name + " ";
    std::string names;
    for (const OptionReference& option : command.options) {
      for (const std::string& name : option.names) {
        names += name + " ";
        if (option.value.empty()) continue;
        cases += fmt::format("      {}:{}) {};;\n", command.name, name, bashAction(Values(option)));
      }
    }
    cases += fmt::format("      {}:*) [[ $word == -* ]] && words='{}--help' ;;\n", command.name, names);
  }
  return fmt::format(fmt::runtime(kBash), fmt::arg("commands", commands), fmt::arg("cases", cases));
}

std::string zshCompletion(const Reference& reference) {
  std::string commands, cases;
  for (const CommandReference& command : reference.commands) {
    commands += fmt::format("  '{}:{}'\n", command.name, zshText(command.summary));
    cases += fmt::format("  {})\n{}    _arguments '--help[Show the options]'", command.name,
                         command.takesProgram ? kZshProgram : "");
    for (const OptionReference& option : command.options) cases += zshSpecifications(option);
    cases += " ;;\n";
  }
  return fmt::format(fmt::runtime(kZsh), fmt::arg("commands", commands), fmt::arg("cases", cases));
}

}  // namespace gcnkit::cli
