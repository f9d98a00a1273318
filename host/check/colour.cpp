#include "check/colour.h"

#include <fmt/core.h>
#include <unistd.h>

#include "support/text.h"

namespace gcnkit {
namespace {

bool takesColour(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && environmentVariable("NO_COLOR").empty() &&
         environmentVariable("TERM") != "dumb";
}

std::string paintSeverity(std::string_view line) {
  using enum Colour;
  for (const auto& [word, colour] :
       {std::pair<std::string_view, Colour>{": error:", Red}, {": warning:", Magenta}, {": note:", Cyan}}) {
    const std::size_t at = line.find(word);
    if (at == std::string_view::npos || line.starts_with(' ')) continue;  // a quotation is indented
    return paint(stderr, Bold, line.substr(0, at + 1)) + ' ' + paint(stderr, colour, word.substr(2)) +
           std::string(line.substr(at + word.size()));
  }
  return std::string(line);
}

}  // namespace

std::string paint(std::FILE* stream, Colour colour, std::string_view text) {
  return takesColour(stream) ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(colour), text)
                             : std::string(text);
}

void printMessages(std::string_view text) {
  std::string painted;
  if (takesColour(stderr)) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
      painted += paintSeverity(line);
      text.remove_prefix(line.size());
    }
    text = painted;
  }
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace gcnkit
