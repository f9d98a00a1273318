#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "instructions/case.h"
#include "instructions/conditions.h"
#include "instructions/plan.h"
#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::cases {
namespace {

// Which value a `let` takes. They are listed in the order of first use, so an unused one costs nothing.
struct Choice {
  std::size_t taken = 0;
  std::size_t count = 0;
};

class Parser {
 public:
  Parser(const CaseText& text, const Dialect& dialect, std::vector<Choice>& choices)
      : case_{Snippet(dialect), &text, {}, {}, {}}, choices_(choices) {}

  std::optional<Case> parse() try {
    for (const Line& line : case_.text->lines) {
      line_ = line.number;
      std::string_view text = line.text;
      if (passesGuard(text) && !readLine(text)) return std::nullopt;
    }
    line_ = case_.text->title.number;
    if (case_.lines.empty()) throw InputError("the case has no snippet");
    planLaunches(case_, common_, tables_);
    return std::move(case_);
  } catch (const InputError& error) {
    throw InputError(case_.error(line_, error.what()));
  }

 private:
  bool passesGuard(std::string_view& text) {
    const bool guarded = consume(text, "[");
    const auto [condition, rest] = guarded ? divideAt(text, "]") : std::pair{std::string_view(), text};
    text = rest;
    const bool wasElse = std::exchange(afterElse_, condition == "else");
    if (afterElse_) return !guardHeld_;
    const bool holds = satisfies(case_.dialect, condition);
    guardHeld_ = guarded && (holds || (guardHeld_ && !wasElse));
    return holds;
  }

  // Returns false on finding that the case does not apply.
  bool readLine(std::string_view written) {
    const std::string line = substitute(written, [&](const std::string& name) { return lookUp(name); });
    std::string_view rest = line;
    const auto keyword = consume(rest, ">") ? ">" : takeName(rest);
    rest = trim(rest);
    if (keyword == "on") return satisfies(case_.dialect, rest);
    if (keyword == "refused") return setRefusal(rest);
    // clang-format off
    if (keyword == ">") addSnippetLine(rest);
    else if (keyword == "in") addAssignment(Role::In, rest);
    else if (keyword == "out") addAssignment(Role::Out, rest);
    else if (keyword == "outall") addAssignment(Role::OutAll, rest);
    else if (keyword == "table") addTable(rest);
    else if (keyword == "let") addLet(rest);
    else if (keyword == "rename") addRename(rest);
    else if (keyword == "mode") std::ranges::for_each(words(rest), [&](const auto& word) { case_.setMode(word); });
    else if (keyword == "waves") setWaves(rest);
    else if (keyword == "size") setSize(rest);
    else addRow(line);
    // clang-format on
    return true;
  }

  std::string lookUp(const std::string& name) {
    const auto let = lets_.find(name);
    if (let == lets_.end()) return fmt::format("${{{}}}", name);  // the dialect's to spell
    auto& values = let->second;
    if (values.size() > 1) {
      if (choicesMade_ == choices_.size()) choices_.push_back({.count = values.size()});
      values = {values[choices_[choicesMade_++].taken]};
      case_.choices += fmt::format(" [{}={}]", name, values[0]);
    }
    return values[0];
  }

  // Outside the snippet, a lane mask has the same name in both wave sizes.
  std::string spellData(std::string_view text) const {
    return substitute(text, [&](const std::string& name) {
      if (name == "vcc" || name == "exec") return name;
      if (name.size() > 1 && name[0] == 's' && std::isdigit(name[1])) return "mask" + name.substr(1);
      return case_.dialect.spell("$" + name);
    });
  }

  void addSnippetLine(std::string_view text) {
    std::string line;
    while (!text.empty()) {
      const auto name = takeName(text);
      line += renamed(name);
      if (!text.empty()) line += text[0], text.remove_prefix(1);
    }
    case_.lines.push_back({line_, case_.dialect.spell(line)});
  }

  std::string renamed(std::string_view name) const {
    for (const auto& [from, to] : renames_) {
      auto suffix = name;
      if (consume(suffix, from) && (suffix.empty() || indexOfWord("_e32 _e64 _sdwa _dpp _e64_dpp", suffix))) {
        return to + std::string(suffix);
      }
    }
    return std::string(name);
  }

  void addAssignment(Role role, std::string_view text) {
    const std::string spelt = spellData(text);
    const auto [place, values] = divideAt(spelt, "=");
    std::vector<Cell> cells;
    for (const std::string& value : words(values)) cells.push_back({line_, split(value, ',')});
    common_.push_back(Assignment::make(role, Place::parse(place, case_.dialect), std::move(cells)));
  }

  void addTable(std::string_view text) {
    const std::string spelt = spellData(text);
    const auto [inputs, results] = divideAt(spelt, "->");
    Table table;
    for (const auto& place : words(inputs))
      table.push_back({Role::In, Place::parse(place, case_.dialect), {}});
    for (const auto& place : words(results))
      table.push_back({Role::Out, Place::parse(place, case_.dialect), {}});
    if (table.empty()) throw InputError("the table has no columns");
    tables_.push_back(std::move(table));
  }

  void addRow(std::string_view text) {
    if (tables_.empty()) throw InputError(fmt::format("'{}' has no keyword, and follows no table", text));
    auto cells = words(spellData(text));
    std::erase(cells, "->");
    Table& table = tables_.back();
    if (cells.size() != table.size()) {
      throw InputError(
          fmt::format("the row has {} values, and its table has {} columns", cells.size(), table.size()));
    }
    for (std::size_t at = 0; at < cells.size(); ++at) {
      Assignment& column = table[at];
      if (column.cells.empty() && column.place.laneMask) column.place.perLane = true;
      if (column.place.laneMask && isBitPattern(cells[at])) column.place.perLane = false;
      column.cells.push_back({line_, split(cells[at], ',')});
    }
  }

  void addLet(std::string_view text) {
    const auto [name, values] = divideAt(text, "=");
    lets_[std::string(name)] = split(values, ';');
  }

  void addRename(std::string_view text) {
    const auto names = words(text);
    if (names.size() != 2) throw InputError("rename takes the old and the new mnemonic");
    renames_[names[0]] = names[1];
  }

  void setWaves(std::string_view text) {
    const auto power = indexOfWord("1 2 4", text);
    if (!power) throw InputError("waves is 1, 2 or 4");
    case_.waves = 1 << *power;
  }

  void setSize(std::string_view text) {
    const auto memory = indexOfWord("buffer lds scratch", takeName(text));
    if (!memory) throw InputError("size is of buffer, lds or scratch");
    const std::array sizes{&case_.bufferBytes, &case_.ldsBytes, &case_.scratchBytes};
    *sizes[*memory] = parseUpTo(trim(text), kMaxMemoryBytes);
  }

  bool setRefusal(std::string_view text) {
    if (text.empty()) throw InputError("refused needs the words of the message");
    case_.refusal = text;
    return case_.dialect.emulated;
  }

  Case case_;
  std::vector<Choice>& choices_;
  std::size_t choicesMade_ = 0;
  unsigned line_ = 0;
  bool guardHeld_ = false;
  bool afterElse_ = false;
  std::map<std::string, std::vector<std::string>> lets_;
  std::map<std::string, std::string> renames_;
  Launch common_;
  std::vector<Table> tables_;
};

}  // namespace

std::vector<Case> parseCase(const CaseText& text, const Dialect& dialect) {
  std::vector<Case> cases;
  std::vector<Choice> choices;
  do {
    if (auto parsed = Parser(text, dialect, choices).parse()) cases.push_back(std::move(*parsed));
    while (!choices.empty() && ++choices.back().taken == choices.back().count) choices.pop_back();
  } while (!choices.empty());
  return cases;
}

}  // namespace gcnkit::cases
