#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "cli/reference/reference.h"

namespace gcnkit::cli {
namespace {

constexpr const char* kStart = R"(.TH GCNKIT 1 "" "gcnkit {0}"
.ad l
.nh
.SH NAME
gcnkit \- a toolkit for hand-written AMD GPU assembly
.SH SYNOPSIS
.B gcnkit
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
{1}
.SH COMMANDS
)";

constexpr const char* kEnd = R"(.SH EXIT STATUS
.TP
0
Fine. There may have been warnings.
.TP
1
A wrong result or a checker error.
.TP
2
Bad usage, or input that cannot be built or loaded.
.PP
Without a checker error,
.B exec
returns the program's own status.
.SH ENVIRONMENT
.TP
.B GCNKIT_CLANG
The clang that assembles kernels.
.TP
.B ROCM_PATH
A ROCm installation, for a card.
.SH SEE ALSO
The manual, in share/doc/gcnkit under the installation's prefix.
)";

// One line of text, of which roff reads nothing as a request.
std::string escaped(std::string_view line) {
  std::string text = "\\&";
  for (const char letter : line) {
    text += letter == '\\'   ? "\\e"
            : letter == '-'  ? "\\-"
            : letter == '\'' ? "\\(aq"
                             : std::string(1, letter);
  }
  return text;
}

std::string usageOf(const OptionReference& option) {
  const std::string names = "\\fB" + escaped(llvm::join(option.names, ", ")) + "\\fR";
  const std::string value = "\\fI" + escaped(option.value) + "\\fR";
  return option.names.empty() ? value : option.value.empty() ? names : names + " " + value;
}

std::string sectionOf(const CommandReference& command) {
  std::string text = fmt::format(".SS gcnkit {}\n{}.\n", escaped(command.name), escaped(command.summary));
  for (const OptionReference& option : command.options) {
    text += fmt::format(".TP\n{}{}{}\n{}.\n", usageOf(option), option.repeated ? " ..." : "",
                        option.required ? " (required)" : "", escaped(option.help));
  }
  text += ".PP\n";
  for (const llvm::StringRef line : llvm::split(command.notes, '\n')) {
    text += line.empty() ? ".PP\n" : escaped(line) + "\n.br\n";
  }
  return text;
}

}  // namespace

std::string manPage(const Reference& reference) {
  std::string text = fmt::format(kStart, reference.version, escaped(reference.summary));
  for (const CommandReference& command : reference.commands) text += sectionOf(command);
  return text + kEnd;
}

}  // namespace gcnkit::cli
