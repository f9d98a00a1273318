#include "emu/compiled/native/loop_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace gcnkit::emu::native {
namespace {

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

bool isInWord(char letter) {
  return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

bool namesValue(std::string_view word) { return word.size() > 1 && word[0] == 't' && isDigit(word[1]); }

bool namesRow(std::string_view word, std::string_view rest) {
  return isDigit(word[0]) && rest.starts_with(" + i]");
}

// Or any other character.
std::string_view takeWord(std::string_view& text) {
  const std::size_t length = std::ranges::find_if_not(text, isInWord) - text.begin();
  const std::string_view word = text.substr(0, std::max<std::size_t>(length, 1));
  text.remove_prefix(word.size());
  return word;
}

struct Statement {
  std::string_view text;
  std::vector<std::size_t> after;  // these earlier ones
  bool placed = false;

  bool stores() const { return !text.starts_with("const "); }
};

// A statement follows those that define its values, and the earlier ones that name its rows.
std::vector<Statement> statementsOf(std::string_view body) {
  std::vector<Statement> statements;
  std::map<std::string_view, std::size_t> follows;
  while (!body.empty()) {
    Statement& statement = statements.emplace_back(Statement{.text = body.substr(0, body.find('\n') + 1)});
    body.remove_prefix(statement.text.size());
    for (std::string_view rest = statement.text; !rest.empty();) {
      const std::string_view word = takeWord(rest);
      const bool isRow = namesRow(word, rest);
      if (const auto found = follows.find(word); found != follows.end() && (isRow || namesValue(word)))
        statement.after.push_back(found->second);
      if (isRow || (namesValue(word) && rest.starts_with(" = "))) follows[word] = statements.size() - 1;
    }
  }
  return statements;
}

void place(std::vector<Statement>& statements, std::size_t index, std::string& text) {
  if (std::exchange(statements[index].placed, true)) return;
  for (const std::size_t earlier : statements[index].after) place(statements, earlier, text);
  text += statements[index].text;
}

}  // namespace

LoopShape shapeOf(std::string_view loop) {
  LoopShape shape;
  std::map<std::string_view, std::string> names;
  while (!loop.empty()) {
    const std::string_view word = takeWord(loop);
    const bool isRow = namesRow(word, loop);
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

std::string inOrderOfResults(std::string_view loop, unsigned mostResults) {
  const std::size_t start = loop.find("{\n") + 2;
  std::vector<Statement> statements = statementsOf(loop.substr(start, loop.rfind('}') - start));
  if (std::ranges::count_if(statements, &Statement::stores) <= mostResults) return std::string(loop);
  std::string text(loop.substr(0, start));
  for (std::size_t index = 0; index < statements.size(); ++index) {
    if (statements[index].stores()) place(statements, index, text);
  }
  return text + "}\n";
}

}  // namespace gcnkit::emu::native
