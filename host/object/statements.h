#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "object/source_place.h"

namespace gcnkit {

struct Statement {
  enum class Block {
    None,
    Closed,    // in an .amdhsa_kernel block, or the end of a block: no other statement may come before it
    Metadata,  // a line of YAML
  };

  SourceLine origin;
  std::string text;  // as written, but for block comments that span lines
  std::string labels;
  std::string word;      // the mnemonic, directive or macro name, after any labels
  std::string operands;  // without comments
  Block block = Block::None;

  // Directives ignore case.
  bool is(std::string_view directive) const;
  // The rules that follow `gcnkit-allow:` in its comment.
  std::vector<std::string> waivedRules() const;
};

// Divides what readSourceText gives as LLVM's lexer does. Lines that hold only a comment are left out.
std::vector<Statement> splitStatements(std::string_view text, const std::string& file);

// The name that `text` starts with, which may be built from macro arguments.
std::string_view leadingName(std::string_view text);

}  // namespace gcnkit
