#include "object/source_text.h"

#include <fmt/core.h>

#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit {

std::string readSourceText(const std::filesystem::path& file) {
  constexpr std::size_t kMaxMebibytes = 256;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::vector<std::byte> bytes = readFile(file, kMaxMebibytes);
  std::string_view raw = asText(bytes);
  if (raw.find('\0') != std::string_view::npos) {
    throw InputError(
        fmt::format("{}: not assembly text: it is binary, or UTF-16 to be saved as UTF-8", file.string()));
  }
  if (raw.starts_with(kByteOrderMark)) raw.remove_prefix(kByteOrderMark.size());

  std::string text;
  text.reserve(raw.size() + 1);
  char previous = 0;
  for (const char letter : raw) {
    if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

std::optional<std::string> readSourceLine(const SourceLine& line) try {
  const std::string text = readSourceText(line.file);
  std::size_t start = 0;
  for (unsigned number = 1; start < text.size(); ++number) {
    const std::size_t end = text.find('\n', start);
    if (number == line.line) return text.substr(start, end - start);
    start = end + 1;
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace gcnkit
