#include "harness/matrix.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/graph.h"

namespace gcnkit {
namespace {

using enum Matrix::Verdict;

KernelCounts countsOf(const CodeObject& object, const Kernel& kernel) {
  const check::Graph graph(object, kernel);
  std::set<std::uint64_t> addresses;  // the graph repeats a function for each call
  for (const check::Node& node : graph.nodes()) addresses.insert(node.address);
  return {kernel.name, addresses.size(), kernel.metadata.vgprs, kernel.metadata.agprs, kernel.metadata.sgprs};
}

Matrix::Cell cellOf(const Tally& tally) {
  if (tally.failed + tally.passed == 0) return {NotOnTarget, tally.skipReason, {}};
  Matrix::Cell cell{tally.failed != 0 ? Failed : Passed, tally.firstFailure, {}};
  for (const auto& [name, object] : tally.launched)
    cell.kernels.push_back(countsOf(*object, *object->findKernel(name)));
  return cell;
}

}  // namespace

Matrix::Matrix(const std::vector<Tally>& tallies) {
  std::map<const Platform*, std::size_t> columnOf;  // the platforms lie in one array, in order
  for (const Tally& tally : tallies) {
    if (tally.hadTest()) columnOf[tally.platform];
  }
  for (auto& [platform, column] : columnOf) {
    column = columns.size();
    columns.push_back(*platform);
  }
  for (const Tally& tally : tallies) {
    if (!tally.hadTest()) continue;
    if (rows.empty() || rows.back().name != tally.kernel) {
      rows.push_back({tally.kernel, tally.source, std::vector<Cell>(columns.size())});
    }
    rows.back().cells[columnOf[tally.platform]] = cellOf(tally);
  }
}

void Matrix::expectRowFor(const std::filesystem::path& source) {
  std::error_code missing;
  if (std::ranges::any_of(rows, [&](const Row& row) { return equivalent(row.source, source, missing); }))
    return;
  const std::string reason =
      fmt::format("{} has no KERNEL_TEST beside it, or shares its name with another source", source.string());
  rows.push_back({source.stem(), source, std::vector(columns.size(), Cell{Failed, reason, {}})});
}

std::size_t Matrix::count(Verdict verdict) const {
  std::size_t total = 0;
  for (const Row& row : rows) total += std::ranges::count(row.cells, verdict, &Cell::verdict);
  return total;
}

}  // namespace gcnkit
