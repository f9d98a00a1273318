#include "support/table.h"

#include <algorithm>

namespace gcnkit {

std::vector<std::size_t> columnWidths(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  return widths;
}

std::string formatTable(const std::vector<Row>& rows, std::size_t firstOnRight) {
  const std::vector<std::size_t> widths = columnWidths(rows);
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) {
      const std::string padding(widths[at] - row[at].size(), ' ');
      text += (at < firstOnRight ? row[at] + padding : padding + row[at]) + "  ";
    }
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace gcnkit
