#include "object/clang_messages.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <set>

#include "object/advice.h"
#include "object/toolchain.h"
#include "support/counts.h"

namespace gcnkit {
namespace {

using llvm::StringRef;

constexpr std::size_t kMaxShown = 20;

// An error or warning, with the lines that belong to it.
struct Message {
  std::string text;
  bool hidden = false;  // it is about a line that we added, or says nothing new
  bool last = false;    // what follows it is only its consequence
  // One from the macro library waits for the user's line that led there, and is then said of that line.
  std::string waitingWords;
  std::string libraryNote;
};

class Translator {
 public:
  Translator(StringRef messages, const Instrumented& instrumented, const Program& program)
      : rest_(messages), instrumented_(instrumented), program_(program) {}

  std::vector<Message> run() {
    llvm::SmallVector<StringRef> parts;
    while (!rest_.empty()) {
      const StringRef line = takeLine();
      if (includedFrom_.match(line, &parts)) {
        const Statement* statement = statementAt(parts[1], parts[2]);
        if (statement != nullptr) includes_ += fmt::format("Included from {}:\n", where(*statement));
      } else if (located_.match(line, &parts)) {
        readLocated(parts[1], parts[2], parts[3], parts[4], parts[5]);
      } else {
        if (messages_.empty() || !line.starts_with(">>>")) messages_.emplace_back();
        messages_.back().text += withoutScratchPaths(line) + '\n';
      }
    }
    return std::move(messages_);
  }

 private:
  static std::string where(const Statement& statement) {
    return fmt::format("{}:{}", statement.origin.file, statement.origin.line);
  }

  StringRef takeLine() {
    const auto [line, rest] = rest_.split('\n');
    rest_ = rest;
    return line;
  }

  void readLocated(StringRef file, StringRef line, StringRef column, StringRef severity, StringRef words) {
    StringRef quote = takeLine();
    const bool pointed = rest_.ltrim(" ~").starts_with("^");
    std::string pointer = pointed ? takeLine().str() + '\n' : "";
    if (severity != "note" || messages_.empty()) {
      // A macro that stops at an error of its own leaves its conditions open.
      const bool echo =
          !messages_.empty() && file == "<instantiation>" && words.starts_with("unmatched .ifs");
      messages_.push_back({.hidden = echo || quote.contains(kAddedMark)});
    }
    Message& message = messages_.back();

    const Statement* statement = takeOrigin(quote);
    if (statement == nullptr) statement = file == "YAML" ? metadataLine(quote) : statementAt(file, line);
    std::string place =
        statement != nullptr ? where(*statement) : fmt::format("{}:{}", file.str(), line.str());
    std::string text = words.str();
    if (words.consume_front(kRefusalMark)) {
      message.last = true;
      text = words;
      quote = statement != nullptr ? StringRef(statement->text) : "";
      pointer.clear();
    } else {
      place += ":" + column.str();
    }
    if (const auto advice = severity == "error"
                                ? adviceOn(words, quote, readCount(column).value_or(1), statement, program_)
                                : std::nullopt) {
      message.last = advice->last;
      text = advice->message;
      if (advice->statement != nullptr) {
        statement = advice->statement;
        place = where(*statement);
        quote = statement->text;
        pointer.clear();
      }
    }
    message.text += std::exchange(includes_, "");
    const std::string shown = fmt::format("{}\n{}", quote.str(), pointer);
    const bool inLibrary = statement != nullptr && isInMacroLibrary(statement->origin.file);
    if (severity != "note" && inLibrary) {
      message.waitingWords = fmt::format("{}: {}", severity.str(), text);
      if (!statement->is(".error") && !statement->is(".warning"))
        message.libraryNote = fmt::format("{}: note: it is met here, in the macro library\n{}", place, shown);
    } else if (severity == "note" && !message.waitingWords.empty()) {
      if (inLibrary) return;
      // One bad operand upsets each line of the macro that uses it.
      if (!message.libraryNote.empty() && !blamed_.insert(statement).second) message.hidden = true;
      message.text = fmt::format("{}: {}\n{}", place, std::exchange(message.waitingWords, ""), shown);
      return;
    }
    message.text += fmt::format("{}: {}: {}\n{}", place, severity.str(), text, shown);
  }

  const Statement* takeOrigin(StringRef& quote) const {
    const auto [text, mark] = quote.rsplit(kOriginMark);
    std::size_t index = 0;
    if (mark.getAsInteger(10, index) || index >= instrumented_.origins.size()) return nullptr;
    quote = text;
    return instrumented_.origins[index];
  }

  const Statement* statementAt(StringRef file, StringRef line) const {
    std::size_t number = 0;
    if (line.getAsInteger(10, number) || number == 0) return nullptr;
    for (const Instrumented::Copy& copy : instrumented_.copies) {
      if (copy.path.native() != file || copy.lines.empty()) continue;
      return copy.lines[std::min(number, copy.lines.size()) - 1];
    }
    return nullptr;
  }

  // The YAML parser counts lines from the start of a block that it does not name, so go by the text.
  const Statement* metadataLine(StringRef quote) const {
    const Statement* found = nullptr;
    for (const Program::File& file : program_.files()) {
      for (const Statement& statement : file.statements) {
        if (statement.block != Statement::Block::Metadata || StringRef(statement.text).trim() != quote.trim())
          continue;
        if (found != nullptr) return nullptr;
        found = &statement;
      }
    }
    return found;
  }

  // lld names the object file that clang made in the scratch folder.
  std::string withoutScratchPaths(StringRef line) const {
    const std::string folder = instrumented_.copies.front().path.parent_path().string();
    const std::size_t start = line.find(folder);
    const std::size_t end = start == StringRef::npos ? start : line.find(".o", start + folder.size());
    if (end == StringRef::npos) return line.str();
    return line.take_front(start).str() + program_.files().front().path.string() + line.substr(end + 2).str();
  }

  const llvm::Regex located_{"^(.*):([0-9]+):([0-9]+): (error|warning|note): (.*)$"};
  const llvm::Regex includedFrom_{"^Included from (.*):([0-9]+):$"};
  StringRef rest_;
  const Instrumented& instrumented_;
  const Program& program_;
  std::vector<Message> messages_;
  std::set<const Statement*> blamed_;
  std::string includes_;  // clang prints them ahead of the line that they explain
};

}  // namespace

std::string translateMessages(std::string_view messages, const Instrumented& instrumented,
                              const Program& program) {
  std::string text;
  std::set<std::string> seen;  // a fault in a .rept is reported at every repeat
  std::size_t warnings = 0;
  std::size_t others = 0;
  for (const Message& message : Translator(messages, instrumented, program).run()) {
    if (message.hidden || !seen.insert(message.text).second) continue;
    // Counted apart, so that many warnings cannot push out the error.
    std::size_t& count = StringRef(message.text).contains(": warning: ") ? warnings : others;
    if (++count <= kMaxShown)
      text += message.text + (message.waitingWords.empty() ? message.libraryNote : "");
    if (message.last) break;
  }
  if (std::max(warnings, others) > kMaxShown) text += "(further messages are left out)\n";
  return text;
}

std::vector<std::string> computedIncludes(std::string_view messages) {
  const std::string mark = fmt::format("warning: {}", kIncludeMark);
  std::vector<std::string> names;
  for (StringRef rest = StringRef(messages).split(mark).second; !rest.empty();
       rest = rest.split(mark).second) {
    names.push_back(rest.split('\n').first.str());
  }
  return names;
}

}  // namespace gcnkit
