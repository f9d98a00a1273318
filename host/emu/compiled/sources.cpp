#include "emu/compiled/sources.h"

#include <algorithm>
#include <stdexcept>

namespace gcnkit::emu {

void Source::include(std::string_view header) {
  const auto found = std::ranges::find(embeddedHeaders(), header, &EmbeddedHeader::name);
  if (found == embeddedHeaders().end()) throw std::logic_error(std::string(header) + " is not embedded");
  if (!included_.insert(found->name).second) return;

  constexpr std::string_view kInclude = "#include \"";
  for (std::string_view rest = found->text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n') + 1);
    rest.remove_prefix(line.size());
    if (line.starts_with(kInclude)) {
      include(line.substr(kInclude.size(), line.rfind('"') - kInclude.size()));
    } else if (!line.starts_with("#pragma once")) {
      text_ += line;
    }
  }
}

}  // namespace gcnkit::emu
