#include "instructions/case.h"

#include <fmt/core.h>

#include <algorithm>

#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::cases {

std::string Case::error(unsigned line, std::string_view what) const {
  return fmt::format("{}:{}: error: '{}'{} on {}: {}", text->file, line, text->title.text, choices,
                     dialect.text(), what);
}

std::vector<CaseText> splitCases(const std::string& file, std::string_view contents) {
  consume(contents, "\xef\xbb\xbf");
  std::vector<Line> shared;
  std::vector<CaseText> cases;
  for (unsigned number = 1; !contents.empty(); ++number) {
    const auto whole = contents.substr(0, contents.find('\n'));
    contents.remove_prefix(std::min(whole.size() + 1, contents.size()));
    const auto line = trim(whole.substr(0, whole.find('#')));
    if (auto title = line; takeName(title) == "case") {
      cases.push_back({file, {number, std::string(trim(title))}, shared});
    } else if (!line.empty()) {
      (cases.empty() ? shared : cases.back().lines).push_back({number, std::string(line)});
    }
  }
  if (cases.empty()) throw InputError(fmt::format("{}:1: error: the file has no case", file));
  return cases;
}

}  // namespace gcnkit::cases
