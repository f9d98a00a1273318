#pragma once

#include <deque>
#include <span>
#include <vector>

#include "isa/effects.h"
#include "object/code_object.h"

namespace gcnkit::check {

// What all instructions with the same bytes share. Its address is in the Node, not in `instruction`.
struct Decoded {
  isa::Instruction instruction;
  isa::Effects effects;
  u32 index = 0;  // in Graph::decoded()
};

struct Node {
  u64 address = 0;
  const Decoded* decoded = nullptr;
  u32 block = 0;
  // A call that is not followed. By the ABI its callee waits for all loads, and may set any register.
  bool callsUnknown = false;
  bool inCallee = false;
  bool dispatches = false;  // a jump to a computed address, which is not the same on all paths

  const isa::Instruction& instruction() const { return decoded->instruction; }
  const isa::Effects& effects() const { return decoded->effects; }
  std::string_view name() const { return instruction().mnemonic; }
  u64 nextAddress() const { return address + instruction().size; }
  u64 branchTarget() const { return instruction().branchTarget() - instruction().address + address; }
};

struct Block {
  std::span<const Node> nodes;  // never empty
  std::vector<u32> successors;
  std::vector<u32> predecessors;
  bool avoidable = false;  // a path to the end may pass it by
};

// A way out of the graph other than the end of the program.
struct LooseEnd {
  enum class Kind { PastTheEnd, Undecodable, UnknownJump, TooManyPaths };
  Kind kind;
  u64 from;  // the last instruction before it, or the entry
  u64 to;
};

// All the code that a kernel can reach. Each call gets its own copy of the callee's nodes, so that every path
// returns to where it came from, and one address can have several nodes.
class Graph {
 public:
  Graph(const CodeObject& object, const Kernel& kernel);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // In reverse postorder: the entry is first, and only a loop's edge leads back. Empty if nothing decodes.
  std::span<const Block> blocks() const { return blocks_; }
  std::span<const Node> nodes() const { return nodes_; }  // block after block
  std::size_t indexOf(const Node& node) const { return &node - nodes_.data(); }
  std::size_t instructions() const { return instructions_; }  // each counted once, however many nodes it has
  const std::deque<Decoded>& decoded() const { return decoded_; }
  std::span<const LooseEnd> looseEnds() const { return looseEnds_; }
  // False if a jump was not followed, so that the kernel may have paths which are not here.
  bool hasAllPaths() const;
  bool isUnavoidable(const Node& node) const { return !blocks_[node.block].avoidable; }

  template <class Visit>
  void forEachPredecessor(const Node& node, Visit visit) const {
    const Block& block = blocks_[node.block];
    if (&node != block.nodes.data()) {
      visit(*(&node - 1));
      return;
    }
    for (const u32 predecessor : block.predecessors) visit(blocks_[predecessor].nodes.back());
  }

 private:
  std::deque<Decoded> decoded_;
  std::vector<Node> nodes_;
  std::vector<Block> blocks_;
  std::vector<LooseEnd> looseEnds_;
  std::size_t instructions_ = 0;
};

// What a rule has worked out once for each distinct instruction.
template <class Fact>
class Facts {
 public:
  template <class Describe>
  Facts(const Graph& graph, Describe describe) {
    facts_.reserve(graph.decoded().size());
    for (const Decoded& decoded : graph.decoded()) facts_.push_back(describe(decoded));
  }
  const Fact& operator[](const Node& node) const { return facts_[node.decoded->index]; }

 private:
  std::vector<Fact> facts_;
};

}  // namespace gcnkit::check
