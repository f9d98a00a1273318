#include "cli/profile/liveness.h"

#include <set>

#include "check/register_set.h"

namespace gcnkit::cli {
namespace {

using check::RegisterSet;

void stepBack(RegisterSet& live, const check::Node& node) {
  for (const isa::Access& write : node.effects().writes) {
    if (!write.partial && write.half == isa::Half::Whole) live.assign(write.first, write.end(), false);
  }
  for (const isa::Access& read : node.effects().reads) live.add(read);
}

LiveRegisters countOf(const RegisterSet& live) {
  return {static_cast<unsigned>((live >> isa::kFirstVgpr).count()),
          static_cast<unsigned>((live << (isa::kRegisters - isa::kVcc)).count())};
}

}  // namespace

std::map<u64, LiveRegisters> liveRegisters(const check::Graph& graph) {
  const std::span<const check::Block> blocks = graph.blocks();
  std::vector<RegisterSet> atEnd(blocks.size());
  std::set<u32> changed;
  for (u32 block = 0; block < blocks.size(); ++block) changed.insert(changed.end(), block);
  while (!changed.empty()) {
    const u32 block = changed.extract(std::prev(changed.end())).value();
    RegisterSet live = atEnd[block];
    for (std::size_t index = blocks[block].nodes.size(); index-- > 0;)
      stepBack(live, blocks[block].nodes[index]);
    for (const u32 predecessor : blocks[block].predecessors) {
      if ((live & ~atEnd[predecessor]).any()) changed.insert(predecessor);
      atEnd[predecessor] |= live;
    }
  }

  std::map<u64, LiveRegisters> counts;
  for (u32 block = 0; block < blocks.size(); ++block) {
    RegisterSet& live = atEnd[block];
    for (std::size_t index = blocks[block].nodes.size(); index-- > 0;) {
      const check::Node& node = blocks[block].nodes[index];
      counts[node.address].raiseTo(countOf(live));
      stepBack(live, node);
      counts[node.address].raiseTo(countOf(live));
    }
  }
  return counts;
}

}  // namespace gcnkit::cli
