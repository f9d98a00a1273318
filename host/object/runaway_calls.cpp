#include "object/runaway_calls.h"

#include <llvm/ADT/StringRef.h>

#include <unordered_map>

namespace gcnkit {
namespace {

constexpr unsigned kMaxMacroDepth = 20;  // clang's

// How a statement changes the depth of the blocks that may skip what they hold.
int nestingOf(const Statement& statement) {
  if (statement.is(".endif") || statement.is(".endr")) return -1;
  const llvm::StringRef word = statement.word;
  return word.starts_with_insensitive(".if") || word.starts_with_insensitive(".irp") ||
                 word.starts_with_insensitive(".rep")
             ? 1
             : 0;
}

class CallGraph {
 public:
  explicit CallGraph(const Program& program) {
    for (const Program::File& file : program.files()) {
      std::vector<Macro*> open;
      for (const Statement& statement : file.statements) {
        if (statement.is(".macro")) {
          ++open.emplace_back(order_.emplace_back(&macros_[leadingName(statement.operands)]))->definitions;
        } else if (!open.empty() && (statement.is(".endm") || statement.is(".endmacro"))) {
          open.pop_back();
        } else if (!open.empty()) {
          open.back()->body.push_back(&statement);
        }
      }
    }
  }

  RunawayCalls find() {
    for (Macro* macro : order_) visit(*macro, 0);
    return std::move(found_);
  }

 private:
  struct Macro {
    std::vector<const Statement*> body;
    unsigned definitions = 0;
    std::uint64_t sureCalls = 0;  // that one call of it leads to, whatever its conditions come to
    bool visited = false;
    bool running = false;
  };

  void visit(Macro& macro, unsigned depth) {
    if (macro.visited || depth > kMaxMacroDepth) return;
    macro.visited = macro.running = true;
    int nesting = 0;
    bool mayHaveEnded = macro.definitions > 1;
    for (const Statement* statement : macro.body) {
      nesting += nestingOf(*statement);
      mayHaveEnded |= statement->is(".exitm") || statement->is(".end");
      const auto found = macros_.find(statement->word);
      if (found == macros_.end()) continue;
      Macro& callee = found->second;
      if (callee.running) found_.recursive.insert(statement);
      visit(callee, depth + 1);
      if (nesting == 0 && !mayHaveEnded && !callee.running)
        macro.sureCalls = std::min(macro.sureCalls + callee.sureCalls + 1, kMaxMacroCalls + 1);
    }
    macro.running = false;
    if (macro.sureCalls > kMaxMacroCalls) found_.tooMany.insert(macro.body.front());
  }

  std::unordered_map<std::string_view, Macro> macros_;
  std::vector<Macro*> order_;
  RunawayCalls found_;
};

}  // namespace

RunawayCalls findRunawayCalls(const Program& program) { return CallGraph(program).find(); }

}  // namespace gcnkit
