#include "object/needs.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "object/source_text.h"
#include "target/input_error.h"

namespace gcnkit {

namespace {

// `choices` are the names of features, with | between them.
bool hasAny(const Target& target, llvm::StringRef choices, const std::string& place) {
  bool found = false;
  for (const std::string_view name : llvm::split(choices, '|')) {
    const auto row = std::ranges::find(allFeatures(), name, &FeatureRow::name);
    if (row == allFeatures().end()) {
      throw InputError(
          fmt::format("{}: error: '{}' is not a feature; targets.inc lists them, after has_", place, name));
    }
    found |= target.has(row->feature);
  }
  return found;
}

}  // namespace

std::string unmetNeeds(const std::filesystem::path& source, const Target& target) {
  const std::string text = readSourceText(source);
  std::string unmet;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (!line.consume_front("; needs:")) continue;
    llvm::SmallVector<llvm::StringRef> needs;
    llvm::SplitString(line, needs, ", \t");
    for (const llvm::StringRef need : needs) {
      if (hasAny(target, need, fmt::format("{}:{}", source.string(), number))) continue;
      unmet += (unmet.empty() ? "needs " : ", ") + llvm::join(llvm::split(need, '|'), " or ");
    }
  }
  return unmet;
}

}  // namespace gcnkit
