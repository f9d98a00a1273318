#include "cli/launch/slices.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "support/counts.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

constexpr std::size_t kDifferencesShown = 5;
constexpr std::size_t kColumns = 8;
constexpr std::size_t kBriefRowsAtStart = 3;

}  // namespace

std::string elementName(const NpyArray& buffer, std::size_t index) {
  std::string position;
  for (std::size_t axis = buffer.shape.size(); axis-- > 1; index /= buffer.shape[axis])
    position.insert(0, fmt::format(", {}", index % buffer.shape[axis]));
  return fmt::format("{}[{}{}]", buffer.name, index, position);
}

Slice Slice::parse(std::string_view text, const std::vector<ArgumentValue>& arguments) {
  auto [name, range] = llvm::StringRef(text).split('[');
  const auto found = std::ranges::find(arguments, name.str(), &ArgumentValue::name);
  const std::optional<std::size_t> index = found == arguments.end() ? std::nullopt : found->owner;
  if (!index) throw InputError(fmt::format("the kernel has no buffer '{}'", name.str()));
  const ArgumentValue& owner = arguments[*index];
  if (&owner != &*found)
    throw InputError(fmt::format("{} points into {}; name that", found->name, owner.name));
  const std::size_t size = owner.array.count();
  Slice slice{.text = std::string(text), .argument = *index, .count = size};
  if (name.size() == text.size()) return slice;

  if (!range.consume_back("]") || range.empty() || size == 0)
    throw InputError(
        fmt::format("a slice is NAME[INDEX] or NAME[FIRST:END], of a buffer with elements, not '{}'", text));
  const auto [first, end] = range.split(':');
  if (!first.empty()) slice.first = parseCount(first, 0, size - 1, fmt::format("the start of {}", text));
  slice.count =
      !range.contains(':')
          ? 1
          : (end.empty() ? size
                         : parseCount(end, slice.first + 1, size, fmt::format("the end of {}", text))) -
                slice.first;
  return slice;
}

NpyArray Slice::copyFrom(const NpyArray& buffer) const {
  if (count == buffer.count()) return buffer;
  return {text, buffer.type, {count}, {buffer.at(first), buffer.at(first + count)}};
}

Differences compare(const Slice& slice, const NpyArray& buffer, const NpyArray& expected,
                    Tolerance tolerance) {
  Differences differences;
  if (slice.count == 0 || std::memcmp(buffer.at(slice.first), expected.at(0), expected.bytes.size()) == 0)
    return differences;
  for (std::size_t offset = 0; offset < slice.count; ++offset) {
    const std::size_t index = slice.first + offset;
    if (tolerance.accepts(buffer.type, buffer.at(index), expected.at(offset)) ||
        ++differences.count > kDifferencesShown)
      continue;
    differences.first.push_back({elementName(buffer, index), index, buffer.type.format(buffer.at(index)),
                                 expected.type.format(expected.at(offset))});
  }
  return differences;
}

std::string formatSlice(const Slice& slice, const NpyArray& buffer, bool hex, bool brief) {
  if (slice.count == 0) return fmt::format("{} is empty\n", slice.text);
  const std::size_t rows = (slice.count + kColumns - 1) / kColumns;
  const bool cut = brief && rows > kBriefRowsAtStart + 2;
  const auto nextRow = [&](std::size_t row) {
    return cut && row + 1 == kBriefRowsAtStart ? rows - 1 : row + 1;
  };
  const auto forEachCell = [&](std::size_t row, const auto& use) {
    for (std::size_t at = row * kColumns; at < std::min(slice.count, (row + 1) * kColumns); ++at) {
      const std::uint64_t bits = buffer.type.bitsAt(buffer.at(slice.first + at));
      use(hex ? fmt::format("{:#0{}x}", bits, 2 + 2 * buffer.type.bytes) : buffer.type.digits(bits));
    }
  };
  std::size_t width = 0;
  for (std::size_t row = 0; row < rows; row = nextRow(row))
    forEachCell(row, [&](const std::string& cell) { width = std::max(width, cell.size()); });

  const auto label = [&](std::size_t row) {
    return fmt::format("{}[{}]", buffer.name, slice.first + row * kColumns);
  };
  const std::size_t labelWidth = label(rows - 1).size();
  std::string text;
  for (std::size_t row = 0; row < rows; row = nextRow(row)) {
    if (cut && row == rows - 1) text += "...\n";
    text += fmt::format("{:<{}}", label(row), labelWidth);
    forEachCell(row, [&](const std::string& cell) { text.append(width + 2 - cell.size(), ' ') += cell; });
    text += '\n';
  }
  return text;
}

}  // namespace gcnkit::cli
