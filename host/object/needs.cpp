#include "object/needs.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "object/source_text.h"
#include "target/input_error.h"

namespace gcnkit {

std::string unmetNeeds(const std::filesystem::path& source, const Target& target) {
  const std::string text = readSourceText(source);
  std::string unmet;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (!line.consume_front("; needs:")) continue;
    llvm::SmallVector<llvm::StringRef> names;
    llvm::SplitString(line, names, ", \t");
    for (const std::string_view name : names) {
      const auto row = std::ranges::find(allFeatures(), name, &FeatureRow::name);
      if (row == allFeatures().end()) {
        throw InputError(
            fmt::format("{}:{}: error: '{}' is not a feature; targets.inc lists them, after has_",
                        source.string(), number, name));
      }
      if (!target.has(row->feature)) unmet += fmt::format("{}{}", unmet.empty() ? "needs " : ", ", name);
    }
  }
  return unmet;
}

}  // namespace gcnkit
