#include "check/explore.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "check/code_addresses.h"
#include "isa/decoder.h"

// An instruction has a step for each context that it is reached in. A context is the stack of s_swappc calls,
// and the addresses in the registers that jumps go through, as hand-written subroutines return that way.
namespace gcnkit::check {
namespace {

using isa::Flow;
using Pairs = CodeAddresses::Pairs;
constexpr u32 kNone = Exploration::kNone;

class Decoder {
 public:
  Decoder(const Target& target, unsigned waveSize, std::deque<Decoded>& decoded)
      : target_(target), waveSize_(waveSize), decoded_(decoded) {}

  const Decoded* decode(std::span<const std::byte> code, u64 address) {
    // No instruction is the start of a longer one, so the first match is right.
    for (std::size_t size = 4; size <= std::min(code.size(), kLongestShared); size += 4) {
      if (const Decoded* known = byBytes_.lookup(keyOf(code.first(size)))) return known;
    }
    auto instruction = isa::decode(target_, waveSize_, code, address);
    if (!instruction) return nullptr;
    isa::Effects effects = isa::effectsOf(*instruction, target_, waveSize_);
    const Decoded& added =
        decoded_.emplace_back(std::move(*instruction), std::move(effects), decoded_.size());
    if (added.instruction.size <= kLongestShared)
      byBytes_[keyOf(code.first(added.instruction.size))] = &added;
    return &added;
  }

 private:
  using Key = std::pair<u64, u64>;
  static constexpr std::size_t kLongestShared = 12;

  static Key keyOf(std::span<const std::byte> bytes) {
    std::array<u32, 3> words{};
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return {u64{words[1]} << 32 | words[0], u64{words[2]} << 32 | bytes.size()};
  }

  const isa::CrashGuard guard_;
  const Target& target_;
  unsigned waveSize_;
  std::deque<Decoded>& decoded_;
  llvm::DenseMap<Key, const Decoded*> byBytes_;
};

// An address and a context. Neighbouring instructions hash to neighbouring buckets, which spares cache
// misses.
using Site = std::pair<u64, u32>;
struct SiteInfo : llvm::DenseMapInfo<Site> {
  static unsigned getHashValue(const Site& site) {
    constexpr unsigned kNeighbours = 16;
    const u64 word = site.first / 4;
    return DenseMapInfo::getHashValue({word / kNeighbours, site.second}) + word % kNeighbours;
  }
};

// The registers whose values tell contexts apart. Each pass may find that the next needs more.
struct Followed {
  Pairs addresses = 0;  // that were jumped to
  Pairs offsets = 0;    // that were added to an address, in a kernel with an unknown jump

  bool operator==(const Followed&) const = default;
};

class Explorer {
 public:
  Explorer(const CodeObject& object, Decoder& decoder, const Followed& followed)
      : object_(object), decoder_(decoder), followed_(followed) {}

  void run(u64 entry) {
    pending_.push_back({.address = entry, .known = CodeAddresses(followed_.offsets)});
    while (!pending_.empty()) {
      Path path = std::move(pending_.back());
      pending_.pop_back();
      while (arrive(path) && leave(path)) {
      }
    }
    found.instructions = reached_.size();
    for (const auto& [address, jumps] : computedJumps_) {
      for (Node* node : jumps.nodes) node->dispatches = jumps.targets.size() > 1;
    }
  }

  Followed needed() const {
    const bool lost = std::ranges::count(found.looseEnds, LooseEnd::Kind::UnknownJump, &LooseEnd::kind) != 0;
    return {followed_.addresses | seen_.addresses, followed_.offsets | (lost ? seen_.offsets : 0)};
  }

  Exploration found;

 private:
  struct Frame {
    u32 caller = 0;
    u64 callee = 0;
    u64 returnAddress = 0;
    unsigned link = 0;  // the register that holds it
  };
  struct Path {
    u64 address = 0;
    u32 frame = 0;
    u32 from = kNone;
    bool jumped = true;
    CodeAddresses known;
    bool sccIsClear = false;       // for the instruction that a computed jump lands on
    std::optional<u32> context{};  // kept until an instruction may change it
  };

  struct Jumps {
    std::vector<Node*> nodes;
    std::set<u64> targets;
  };

  // Keeps the graph in proportion to the code.
  bool mayCopy() const { return found.steps.size() < 200'000 + 8 * reached_.size(); }

  bool stop(const Path& path, LooseEnd::Kind kind) {
    u32 last = path.from;
    const auto isPadding = [&](u32 step) {
      return found.steps[step].node.name() == "s_nop" && found.steps[step - 1].successors[0] == step;
    };
    while (last != kNone && last > 0 && isPadding(last)) --last;
    found.looseEnds.push_back(
        {kind, last == kNone ? path.address : found.steps[last].node.address, path.address});
    return false;
  }

  u32 contextOf(const Path& path) {
    u32 context = path.frame;
    if (followed_ != Followed{})
      context = contexts_.try_emplace({path.frame, path.known.in(followed_.addresses)}, contexts_.size())
                    .first->second;
    return context * 2 + path.sccIsClear;
  }

  // Returns whether the path has come to a new step.
  bool arrive(Path& path) {
    const std::span<const std::byte> code = object_.codeAt(path.address);
    if (code.empty() || (!path.jumped && object_.isKernelEntry(path.address)))
      return stop(path, LooseEnd::Kind::PastTheEnd);
    if (!path.context) path.context = contextOf(path);
    const std::pair key(path.address, *path.context);
    const auto known = stepAt_.find(key);
    const bool isNew = known == stepAt_.end();
    const u32 step = isNew ? found.steps.size() : known->second;
    if (isNew) {
      const Decoded* decoded = decoder_.decode(code, path.address);
      if (decoded == nullptr) return stop(path, LooseEnd::Kind::Undecodable);
      if (decoded->instruction.mnemonic == "s_code_end") return stop(path, LooseEnd::Kind::PastTheEnd);
      const bool isCopy = !reached_.insert({path.address, 0}).second;
      if (isCopy && followed_ != Followed{} && !mayCopy()) return stop(path, LooseEnd::Kind::TooManyPaths);
      found.steps.push_back(
          {.node = {.address = path.address, .decoded = decoded, .inCallee = path.frame != 0}});
      stepAt_[key] = step;
    }
    ++found.steps[step].predecessors;
    if (path.from != kNone) {
      auto& successors = found.steps[path.from].successors;
      successors[successors[0] == kNone ? 0 : 1] = step;
    }
    path.from = step;
    return isNew;
  }

  // Returns whether the path goes on.
  bool leave(Path& path) {
    Node& node = found.steps[path.from].node;
    const Flow flow = node.effects().flow;
    path.address = node.nextAddress();
    path.jumped = false;
    if (flow == Flow::Jump && !jump(path, node)) return stop(path, LooseEnd::Kind::UnknownJump);
    const bool direct = flow == Flow::Branch || (flow == Flow::Call && node.name() == "s_call_b64");
    if (direct) goTo(path, node.branchTarget());
    if (flow == Flow::Call && !direct) call(path, node);
    seen_.offsets |= path.known.offsetTakenBy(node);
    const bool sccIsClear = std::exchange(path.sccIsClear, flow == Flow::Jump && path.known.carryIsClear());
    if (path.known.apply(node) || flow != Flow::Next || sccIsClear) path.context.reset();
    // Subroutines return to the very branch that called them, and count on it not to be taken again.
    if (flow == Flow::ConditionalBranch && !(sccIsClear && node.name() == "s_cbranch_scc1"))
      pending_.push_back({node.branchTarget(), path.frame, path.from, true, path.known});
    return flow != Flow::End && !isFatalTrap(node);
  }

  // llvm.trap: the handler ends the dispatch, and compilers put nothing after it.
  static bool isFatalTrap(const Node& node) {
    return node.instruction().immediate16() == 2 && node.name() == "s_trap";
  }

  static void goTo(Path& path, u64 address) {
    path.address = address;
    path.jumped = true;
  }

  static const CodeAddresses::Known* targetOf(const Path& path, const Node& node) {
    const isa::Access* source = node.effects().read(isa::Purpose::Address);
    return source != nullptr ? path.known.find(source->first) : nullptr;
  }

  bool isActive(u64 callee, u32 frame) const {
    while (frame != 0 && frames_[frame].callee != callee) frame = frames_[frame].caller;
    return frame != 0;
  }

  void call(Path& path, Node& node) {
    const CodeAddresses::Known* known = targetOf(path, node);
    node.callsUnknown =
        known == nullptr || node.effects().writes.empty() ||
        (reached_.contains({known->address, 0}) && (!mayCopy() || isActive(known->address, path.frame)));
    if (known == nullptr || node.callsUnknown) return;
    frames_.push_back({path.frame, known->address, node.nextAddress(), node.effects().writes[0].first});
    path.frame = frames_.size() - 1;
    goTo(path, known->address);
  }

  bool jump(Path& path, Node& node) {
    if (const CodeAddresses::Known* known = targetOf(path, node)) {
      seen_.addresses |= known->carriers;
      if (!known->isReturn && path.frame == 0) {
        computedJumps_[node.address].nodes.push_back(&node);
        computedJumps_[node.address].targets.insert(known->address);
      }
      goTo(path, known->address);
      return true;
    }
    if (path.frame == 0) return false;
    // Through any register but the call's own, this may be a tail call.
    const Frame& frame = frames_[path.frame];
    const isa::Access* source = node.effects().read(isa::Purpose::Address);
    node.callsUnknown = source == nullptr || source->first != frame.link;
    path.address = frame.returnAddress;
    path.frame = frame.caller;
    return true;
  }

  const CodeObject& object_;
  Decoder& decoder_;
  const Followed followed_;
  Followed seen_;
  std::vector<Path> pending_;
  std::vector<Frame> frames_{1};  // the first is the kernel's
  std::map<std::pair<u32, std::vector<u64>>, u32> contexts_;
  llvm::DenseMap<Site, u32, SiteInfo> stepAt_;
  llvm::DenseSet<Site, SiteInfo> reached_;  // in any context, which is given as 0
  std::map<u64, Jumps> computedJumps_;
};

}  // namespace

Exploration explore(const CodeObject& object, const Kernel& kernel, std::deque<Decoded>& decoded) {
  Decoder decoder(*object.targetId().target, kernel.descriptor.waveSize, decoded);
  for (Followed followed;;) {
    Explorer explorer(object, decoder, followed);
    explorer.run(kernel.firstAddress());
    if (explorer.needed() == followed) return std::move(explorer.found);
    followed = explorer.needed();
  }
}

}  // namespace gcnkit::check
