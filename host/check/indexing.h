#pragma once

#include <utility>
#include <vector>

#include "check/graph.h"

namespace gcnkit::check {

// For each node whose registers are moved by an index that is the same constant on every path, its place in
// Graph::nodes() and its effects on the registers that it really reaches.
std::vector<std::pair<std::size_t, isa::Effects>> resolveIndexing(const Graph& graph);

}  // namespace gcnkit::check
