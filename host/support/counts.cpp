#include "support/counts.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit {

std::optional<std::uint64_t> readCount(std::string_view text, std::uint64_t most) {
  llvm::StringRef digits = llvm::StringRef(text).trim();
  const unsigned base = digits.consume_front_insensitive("0x")   ? 16
                        : digits.consume_front_insensitive("0b") ? 2
                                                                 : 10;
  std::uint64_t count = 0;
  return digits.getAsInteger(base, count) || count > most ? std::nullopt : std::optional(count);
}

std::uint64_t parseCount(std::string_view text, std::uint64_t least, std::uint64_t most,
                         std::string_view what) {
  const std::optional<std::uint64_t> count = readCount(text, most);
  if (count && *count >= least) return *count;
  throw InputError(fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least, most, text));
}

std::vector<CountRange> readRanges(std::string_view list, unsigned most) {
  std::vector<CountRange> ranges;
  for (const std::string_view part : splitAt(list, ',')) {
    const std::vector<std::string_view> ends = splitAt(part, '-');
    const auto first = readCount(ends.front(), most), last = readCount(ends.back(), most);
    if (ends.size() > 2 || !first || !last || *last < *first) return {};
    ranges.push_back({static_cast<unsigned>(*first), static_cast<unsigned>(*last)});
  }
  return ranges;
}

}  // namespace gcnkit
