#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace gcnkit {

using Row = std::vector<std::string>;

// Every row has the same number of cells, and there is at least one row.
std::vector<std::size_t> columnWidths(const std::vector<Row>& rows);

// A line for each row, with two spaces between columns. Those from `firstOnRight` on are aligned right.
std::string formatTable(const std::vector<Row>& rows, std::size_t firstOnRight = std::string::npos);

}  // namespace gcnkit
