#include "emu/compiled/native/loop_shape.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace gcnkit::emu::native {
namespace {

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

bool isInWord(char letter) {
  return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

bool namesValue(std::string_view word) { return word.size() > 1 && word[0] == 't' && isDigit(word[1]); }

}  // namespace

LoopShape shapeOf(std::string_view loop) {
  LoopShape shape;
  std::map<std::string_view, std::string> names;
  while (!loop.empty()) {
    const std::size_t length = std::ranges::find_if_not(loop, isInWord) - loop.begin();
    const std::string_view word = loop.substr(0, std::max<std::size_t>(length, 1));
    loop.remove_prefix(word.size());
    const bool isRow = isDigit(word[0]) && loop.starts_with(" + i]");
    if (!isRow && !namesValue(word)) {
      shape.text += word;
      continue;
    }
    const auto [entry, isNew] = names.try_emplace(word, fmt::format("v{}", names.size()));
    shape.text += entry->second;
    if (!isNew || loop.starts_with(" = ")) continue;
    const std::string_view type = isRow                       ? "Index"
                                  : loop.starts_with(".set(") ? "Flags&"
                                  : loop.starts_with(", i)")  ? "Mask"
                                                              : "u32";
    shape.parameters += fmt::format(", {} {}", type, entry->second);
    shape.arguments += fmt::format(", {}", word);
  }
  return shape;
}

}  // namespace gcnkit::emu::native
