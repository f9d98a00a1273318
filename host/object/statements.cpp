#include "object/statements.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnkit {
namespace {

using llvm::StringRef;

// A web page shows indentation with these, and pasting keeps them.
constexpr StringRef kNoBreakSpace = "\xc2\xa0";

std::string withPlainSpaces(StringRef text) {
  llvm::SmallVector<StringRef> parts;
  text.split(parts, kNoBreakSpace);
  return llvm::join(parts, " ");
}

std::size_t lineLength(StringRef text) { return std::min(text.find('\n'), text.size()); }

std::size_t stringLength(StringRef text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

// The length of the piece of code that starts `text`, within which no character starts a comment.
std::size_t literalLength(StringRef text) {
  if (text.front() == '"') return stringLength(text);
  const std::size_t closing = text.starts_with("'\\") ? 3 : 2;
  return text.front() == '\'' && text.substr(closing).starts_with("'") ? closing + 1 : 1;
}

void findWord(StringRef code, Statement& statement) {
  const StringRef whole = code;
  StringRef word;
  do {
    code = code.ltrim();
    word = leadingName(code);
    code = code.drop_front(word.size()).ltrim();
  } while (!word.empty() && code.consume_front(":"));
  statement.labels = whole.take_front(word.begin() - whole.begin());
  statement.word = word;
  statement.operands = code.rtrim();
}

class Scanner {
 public:
  Scanner(StringRef text, const std::string& file) : rest_(text), at_{file, 1} {}

  std::vector<Statement> run() {
    std::vector<Statement> statements;
    auto block = Statement::Block::None;
    while (!rest_.empty()) {
      if (followLineMarker()) continue;
      if (block == Statement::Block::Metadata &&
          !rest_.ltrim(" \t\xc2\xa0").starts_with(".end_amdgpu_metadata")) {
        statements.push_back(
            {.origin = at_, .text = withPlainSpaces(take(lineLength(rest_))), .block = block});
      } else if (Statement statement = next(); hasCode_) {
        if (block == Statement::Block::Metadata) block = Statement::Block::Closed;
        statement.block = block;
        if (statement.word == ".amdhsa_kernel") block = Statement::Block::Closed;
        if (statement.word == ".amdgpu_metadata") block = Statement::Block::Metadata;
        if (statement.word.starts_with(".end_amd")) block = Statement::Block::None;
        statements.push_back(std::move(statement));
      }
      take(1);
    }
    return statements;
  }

 private:
  StringRef take(std::size_t length) {
    const StringRef taken = rest_.take_front(length);
    rest_ = rest_.drop_front(taken.size());
    at_.line += taken.count('\n');
    return taken;
  }

  // The C preprocessor writes `# LINE "FILE"` to say where the next line came from.
  bool followLineMarker() {
    StringRef marker = rest_;
    unsigned line = 0;
    if (!marker.consume_front("# ") || marker.consumeInteger(10, line) || !marker.consume_front(" \""))
      return false;
    std::string file;
    for (marker = marker.take_front(lineLength(marker)); !marker.empty() && marker.front() != '"';) {
      unsigned code = 0;
      const bool octal = marker.consume_front("\\") && !marker.take_front(3).getAsInteger(8, code);
      file += octal ? std::string(1, static_cast<char>(code)) : marker.take_front().str();
      marker = marker.substr(octal ? 3 : 1);
    }
    take(lineLength(rest_) + 1);
    at_ = {file, line};
    return true;
  }

  // Stops at the line end that closes the statement.
  Statement next() {
    Statement statement;
    std::string code;
    hasCode_ = false;
    while (!rest_.empty() && rest_.front() != '\n') {
      if (rest_.front() == ';' || rest_.starts_with("//") || (rest_.front() == '#' && !hasCode_)) {
        statement.text += take(lineLength(rest_));
      } else if (const std::size_t end = rest_.starts_with("/*") ? rest_.find("*/", 2) : StringRef::npos;
                 end != StringRef::npos) {
        const StringRef comment = take(end + 2);
        // Spaces stand for its last line, so that the columns after it stay true.
        statement.text +=
            comment.contains('\n') ? std::string(comment.rsplit('\n').second.size(), ' ') : comment.str();
        code += ' ';
      } else if (rest_.consume_front(kNoBreakSpace)) {
        statement.text += ' ';
        code += ' ';
      } else {
        if (!hasCode_ && !llvm::isSpace(rest_.front())) {
          hasCode_ = true;
          statement.origin = at_;
        }
        // A comment that never ends is kept whole, for clang to report.
        const StringRef piece = take(rest_.starts_with("/*") ? rest_.size() : literalLength(rest_));
        statement.text += piece;
        code += piece;
      }
    }
    findWord(code, statement);
    return statement;
  }

  StringRef rest_;
  SourceLine at_;
  bool hasCode_ = false;
};

}  // namespace

bool Statement::is(std::string_view directive) const { return StringRef(word).equals_insensitive(directive); }

std::vector<std::string> Statement::waivedRules() const {
  constexpr StringRef kMark = "gcnkit-allow:";
  constexpr std::size_t kMaxRuleLength = 64;
  std::vector<std::string> rules;
  if (StringRef(operands).contains(kMark)) return rules;  // in a string
  StringRef rest = StringRef(text).split(kMark).second;
  do {
    rest = rest.ltrim();
    const StringRef rule =
        rest.take_while([](char letter) { return llvm::isAlnum(letter) || letter == '-' || letter == '_'; });
    if (!rule.empty()) rules.emplace_back(rule.take_front(kMaxRuleLength));
    rest = rest.drop_front(rule.size()).ltrim();
  } while (rest.consume_front(","));
  return rules;
}

std::vector<Statement> splitStatements(std::string_view text, const std::string& file) {
  return Scanner(text, file).run();
}

std::string_view leadingName(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const StringRef rest = text.substr(length);
    if (rest.starts_with("\\()")) {
      length += 3;
    } else if (rest.starts_with("\\+")) {
      length += 2;
    } else if (llvm::isAlnum(rest.front()) || StringRef("_.$@?\\").contains(rest.front())) {
      length += 1;
    } else {
      break;
    }
  }
  return text.substr(0, length);
}

}  // namespace gcnkit
