#include "snippet/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/counts.h"
#include "target/input_error.h"

namespace gcnkit::snippet {

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r");
  if (first == text.npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r") - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += (text[at] == '(' || text[at] == '[') - (text[at] == ')' || text[at] == ']');
    if (depth > 0 || (text[at] == '\t' ? ' ' : text[at]) != separator) continue;
    parts.emplace_back(trim(text.substr(start, at - start)));
    start = at + 1;
  }
  parts.emplace_back(trim(text.substr(start)));
  return parts;
}

std::vector<std::string> words(std::string_view text) {
  auto parts = split(text, ' ');
  std::erase(parts, "");
  return parts;
}

std::optional<unsigned> indexOfWord(std::string_view list, std::string_view word) {
  const auto all = words(list);
  const auto found = std::ranges::find(all, word);
  return found == all.end() ? std::nullopt : std::optional<unsigned>(found - all.begin());
}

std::pair<std::string_view, std::string_view> divideAt(std::string_view text, std::string_view mark) {
  const auto at = text.find(mark);
  if (at == text.npos) throw InputError(fmt::format("missing '{}'", mark));
  return {trim(text.substr(0, at)), trim(text.substr(at + mark.size()))};
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view takeName(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && (std::isalnum(static_cast<unsigned char>(text[size])) || text[size] == '_'))
    ++size;
  const auto name = text.substr(0, size);
  text.remove_prefix(size);
  return name;
}

unsigned parseUpTo(std::string_view text, unsigned limit) {
  if (const auto count = readCount(text, limit)) return *count;
  throw InputError(fmt::format("'{}' is not a number from 0 to {}", text, limit));
}

}  // namespace gcnkit::snippet
