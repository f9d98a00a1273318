#include "support/text.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <cstdlib>

namespace gcnkit {

std::string_view environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(text).split(parts, separator);
  return {parts.begin(), parts.end()};
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 20;
  const std::string first = llvm::join(llvm::ArrayRef(names).take_front(kMostListed), ", ");
  return names.size() > kMostListed ? fmt::format("{} and {} more", first, names.size() - kMostListed)
                                    : first;
}

std::string indented(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (result.empty() || result.back() == '\n') result += "  ";
    result += letter;
  }
  return result.empty() || result.back() == '\n' ? result : result + '\n';
}

std::string shellWord(std::string_view text) {
  const auto isPlain = [](char letter) {
    return llvm::isAlnum(letter) || llvm::StringRef("_-+=:,./").contains(letter);
  };
  if (!text.empty() && llvm::all_of(text, isPlain)) return std::string(text);
  return "'" + llvm::join(llvm::split(text, '\''), "'\\''") + "'";
}

std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    const bool plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    literal += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return literal + '"';
}

}  // namespace gcnkit
