#include "check/graph.h"

#include <algorithm>

#include "check/explore.h"
#include "check/indexing.h"

namespace gcnkit::check {
namespace {

using Step = Exploration::Step;
constexpr u32 kNone = Exploration::kNone;

std::vector<u32> reversePostorder(const std::deque<Step>& steps) {
  std::vector<u32> order;
  order.reserve(steps.size());
  std::vector<u8> tried(steps.size());  // 1 once reached, and 1 more for each successor
  std::vector<u32> stack{0};
  tried[0] = 1;
  while (!stack.empty()) {
    const u32 step = stack.back();
    if (tried[step] > 2) {
      order.push_back(step);
      stack.pop_back();
      continue;
    }
    // The later address goes first, which puts a loop's exit after its body.
    auto successors = steps[step].successors;
    if (successors[1] != kNone && steps[successors[0]].node.address < steps[successors[1]].node.address) {
      std::swap(successors[0], successors[1]);
    }
    const u32 next = successors[tried[step]++ - 1];
    if (next == kNone || tried[next] != 0) continue;
    tried[next] = 1;
    stack.push_back(next);
  }
  std::ranges::reverse(order);
  return order;
}

void markAvoidable(std::vector<Block>& blocks) {
  std::size_t reach = 0;  // the furthest that an earlier block leads
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    Block& block = blocks[index];
    block.avoidable = reach > index;
    reach = block.successors.empty() ? blocks.size()
                                     : std::max<std::size_t>(reach, std::ranges::max(block.successors));
  }
}

isa::Instruction copyOf(const isa::Instruction& single) {
  return {single.address,  single.size,     single.words,     single.text, single.mnemonic,
          single.encoding, single.operands, single.modifiers, nullptr};
}

}  // namespace

Graph::Graph(const CodeObject& object, const Kernel& kernel) {
  auto [steps, looseEnds, instructions] = explore(object, kernel, decoded_);
  looseEnds_ = std::move(looseEnds);
  instructions_ = instructions;
  if (steps.empty()) return;

  const std::vector<u32> order = reversePostorder(steps);
  nodes_.reserve(steps.size());
  u32 previous = kNone;
  for (const u32 index : order) {
    Step& step = steps[index];
    const bool continues =
        previous != kNone && step.predecessors == 1 && steps[previous].successors == std::array{index, kNone};
    if (!continues) blocks_.emplace_back();
    step.node.block = blocks_.size() - 1;
    const Node& node = nodes_.emplace_back(step.node);
    blocks_.back().nodes = {continues ? blocks_.back().nodes.data() : &node, &node + 1};
    previous = index;
  }
  for (u32 block = 0; block < blocks_.size(); ++block) {
    for (const u32 successor : steps[order[indexOf(blocks_[block].nodes.back())]].successors) {
      if (successor == kNone) continue;
      blocks_[block].successors.push_back(steps[successor].node.block);
      blocks_[steps[successor].node.block].predecessors.push_back(block);
    }
  }
  markAvoidable(blocks_);
  for (auto& [index, effects] : resolveIndexing(*this)) {
    Node& node = nodes_[index];
    node.decoded = &decoded_.emplace_back(copyOf(node.instruction()), std::move(effects), decoded_.size());
  }
}

bool Graph::hasAllPaths() const {
  return std::ranges::all_of(looseEnds_,
                             [](const LooseEnd& end) { return end.kind == LooseEnd::Kind::PastTheEnd; });
}

}  // namespace gcnkit::check
