#include "object/recursion.h"

#include <unordered_map>

namespace gcnkit {
namespace {

constexpr unsigned kMaxMacroDepth = 20;  // clang's

class CallGraph {
 public:
  explicit CallGraph(const Program& program) {
    for (const Program::File& file : program.files()) {
      std::vector<Macro*> open;
      for (const Statement& statement : file.statements) {
        if (statement.is(".macro")) {
          open.push_back(order_.emplace_back(&macros_[leadingName(statement.operands)]));
        } else if (!open.empty() && (statement.is(".endm") || statement.is(".endmacro"))) {
          open.pop_back();
        } else if (!open.empty()) {
          open.back()->body.push_back(&statement);
        }
      }
    }
  }

  std::set<const Statement*> backEdges() {
    for (Macro* macro : order_) visit(*macro, 0);
    return std::move(found_);
  }

 private:
  struct Macro {
    std::vector<const Statement*> body;
    bool visited = false;
    bool running = false;
  };

  void visit(Macro& macro, unsigned depth) {
    if (macro.visited || depth > kMaxMacroDepth) return;
    macro.visited = macro.running = true;
    for (const Statement* statement : macro.body) {
      const auto callee = macros_.find(statement->word);
      if (callee == macros_.end()) continue;
      if (callee->second.running) found_.insert(statement);
      visit(callee->second, depth + 1);
    }
    macro.running = false;
  }

  std::unordered_map<std::string_view, Macro> macros_;
  std::vector<Macro*> order_;
  std::set<const Statement*> found_;
};

}  // namespace

std::set<const Statement*> recursiveCalls(const Program& program) { return CallGraph(program).backEdges(); }

}  // namespace gcnkit
