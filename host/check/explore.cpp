#include "check/explore.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "check/code_addresses.h"
#include "isa/decoder.h"
#include "object/read_file.h"

namespace gcnkit::check {
namespace {

using isa::Flow;
constexpr u32 kNone = Exploration::kNone;
// Past this many steps in copies of functions, a function that has one copy gets no more.
constexpr std::size_t kMaxCopiedSteps = 50'000;

class Explorer {
 public:
  Explorer(const CodeObject& object, const Kernel& kernel, std::deque<Decoded>& decoded)
      : object_(object), kernel_(kernel), decoded_(decoded) {}

  Exploration run() {
    // Where arguments are preloaded, the wave starts after the code that loads them for firmware that cannot.
    pending_.push_back({.address = kernel_.entryAddress + (kernel_.descriptor.preloadDwords != 0 ? 256 : 0)});
    while (!pending_.empty()) {
      Path path = std::move(pending_.back());
      pending_.pop_back();
      while (arrive(path) && leave(path)) {
      }
      noteCarried(path);
    }

    return std::move(found_);
  }

 private:
  struct Frame {
    u32 caller = 0;
    u64 callee = 0;
    u64 returnAddress = 0;
    unsigned link = 0;  // the register that holds it
    bool isCopy = false;
  };
  struct Path {
    u64 address = 0;
    u32 frame = 0;
    u32 from = kNone;
    bool jumped = true;
    CodeAddresses known;
  };
  struct OpenJump {
    Path path;
    u32 lastCopy;
  };
  struct Carrier {
    std::set<u64> addresses;
    std::vector<OpenJump> jumps;
  };

  const Decoded* decodeAt(std::span<const std::byte> code, u64 address) {
    // No instruction is the start of a longer one, so the first match is right.
    for (std::size_t size = 4; size <= std::min<std::size_t>(code.size(), 12); size += 4) {
      if (const Decoded* known = byBytes_.lookup(llvm::StringRef(asText(code.first(size))))) return known;
    }
    const Target& target = *object_.targetId().target;
    auto instruction = isa::decode(target, kernel_.descriptor.waveSize, code, address);
    if (!instruction) return nullptr;
    isa::Effects effects = isa::effectsOf(*instruction, target, kernel_.descriptor.waveSize);
    const Decoded& added =
        decoded_.emplace_back(std::move(*instruction), std::move(effects), decoded_.size());
    return byBytes_[llvm::StringRef(asText(code.first(added.instruction.size)))] = &added;
  }

  bool stop(const Path& path, LooseEnd::Kind kind) {
    u32 last = path.from;
    const auto isPadding = [&](u32 step) {
      return found_.steps[step].node.name() == "s_nop" && found_.steps[step - 1].successors[0] == step;
    };
    while (last != kNone && last > 0 && isPadding(last)) --last;
    const u64 from = last == kNone ? path.address : found_.steps[last].node.address;
    found_.looseEnds.push_back({kind, from, path.address});
    return false;
  }

  void link(u32 from, u32 to) {
    ++found_.steps[to].predecessors;
    if (from == kNone) return;
    auto& successors = found_.steps[from].successors;
    successors[successors[0] == kNone ? 0 : 1] = to;
  }

  // Returns whether the path has come to a new step.
  bool arrive(Path& path) {
    const std::span<const std::byte> code = object_.codeAt(path.address);
    if (code.empty() || (!path.jumped && object_.isKernelEntry(path.address)))
      return stop(path, LooseEnd::Kind::PastTheEnd);
    const auto [entry, isNew] = stepAt_.try_emplace({path.address, path.frame}, kNone);
    if (isNew) {
      const Decoded* decoded = decodeAt(code, path.address);
      if (decoded != nullptr && decoded->instruction.mnemonic == "s_code_end") {
        stepAt_.erase(entry);
        return stop(path, LooseEnd::Kind::PastTheEnd);
      }
      if (decoded != nullptr) {
        entry->second = found_.steps.size();
        found_.steps.push_back(
            {.node = {.address = path.address, .decoded = decoded, .inCallee = path.frame != 0}});
        copiedSteps_ += frames_[path.frame].isCopy;
      }
    }
    if (entry->second == kNone) return stop(path, LooseEnd::Kind::Undecodable);
    link(path.from, entry->second);
    path.from = entry->second;
    return isNew;
  }

  // Returns whether the path goes on.
  bool leave(Path& path) {
    Node& node = found_.steps[path.from].node;
    const Flow flow = node.effects().flow;
    path.address = node.nextAddress();
    path.jumped = false;
    if (flow == Flow::Jump) return jump(path, node);
    if (flow == Flow::Call) call(path, node);
    path.known.apply(node);
    if (flow != Flow::Next) noteCarried(path);
    if (flow == Flow::ConditionalBranch)
      pending_.push_back({node.branchTarget(), path.frame, path.from, true, path.known});
    if (flow == Flow::Branch) goTo(path, node.branchTarget());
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

  const CodeAddresses::Known* targetOf(const Path& path, const Node& node) const {
    const isa::Access* source = node.effects().read(isa::Purpose::Address);
    return source != nullptr ? path.known.find(source->first) : nullptr;
  }

  bool isActive(u64 callee, u32 frame) const {
    while (frame != 0 && frames_[frame].callee != callee) frame = frames_[frame].caller;
    return frame != 0;
  }

  void call(Path& path, Node& node) {
    const bool direct = node.name() == "s_call_b64";
    const CodeAddresses::Known* known = targetOf(path, node);
    const u64 callee = direct ? node.branchTarget() : known != nullptr ? known->address : 0;
    const bool isCopy = callees_.contains(callee);
    node.callsUnknown = (!direct && known == nullptr) || node.effects().writes.empty() ||
                        (isCopy && (copiedSteps_ > kMaxCopiedSteps || isActive(callee, path.frame)));
    if (node.callsUnknown) return;
    callees_.insert(callee);
    frames_.push_back({path.frame, callee, node.nextAddress(), node.effects().writes[0].first, isCopy});
    path.frame = frames_.size() - 1;
    goTo(path, callee);
  }

  bool jump(Path& path, Node& node) {
    if (const CodeAddresses::Known* known = targetOf(path, node)) {
      if (known->carried) {
        Carrier& carrier = carriers_[known->pair];
        OpenJump& open = carrier.jumps.emplace_back(path, path.from);
        for (const u64 address : carrier.addresses) {
          if (address != known->address) addTarget(open, address);
        }
      }
      goTo(path, known->address);
      return true;
    }
    if (path.frame == 0) return stop(path, LooseEnd::Kind::UnknownJump);
    // Through any register but the call's own, this may be a tail call.
    const Frame& frame = frames_[path.frame];
    const isa::Access* source = node.effects().read(isa::Purpose::Address);
    node.callsUnknown = source == nullptr || source->first != frame.link;
    path.address = frame.returnAddress;
    path.frame = frame.caller;
    return true;
  }

  // A register that carries an address past a branch may bring another one along another path. So a jump
  // through it goes to each address that it ever carries, by way of a copy of the jump for each.
  void noteCarried(Path& path) {
    for (CodeAddresses::Known& known : path.known.all()) {
      if (std::exchange(known.carried, true) || object_.codeAt(known.address).empty()) continue;
      Carrier& carrier = carriers_[known.pair];
      if (!carrier.addresses.insert(known.address).second) continue;
      for (OpenJump& jump : carrier.jumps) addTarget(jump, known.address);
    }
  }

  void addTarget(OpenJump& jump, u64 address) {
    if (++addedTargets_ > kMaxCopiedSteps) {
      stop({.from = jump.lastCopy}, LooseEnd::Kind::UnknownJump);
      return;
    }
    const u32 copy = found_.steps.size();
    found_.steps.push_back({.node = found_.steps[jump.lastCopy].node});
    link(std::exchange(jump.lastCopy, copy), copy);
    pending_.push_back({address, jump.path.frame, copy, true, jump.path.known});
  }

  const CodeObject& object_;
  const Kernel& kernel_;
  std::deque<Decoded>& decoded_;
  Exploration found_;
  std::vector<Path> pending_;
  std::vector<Frame> frames_{1};          // the first is the kernel's
  std::map<unsigned, Carrier> carriers_;  // by register pair
  std::size_t addedTargets_ = 0;
  std::size_t copiedSteps_ = 0;
  llvm::DenseSet<u64> callees_;
  llvm::DenseMap<std::pair<u64, u32>, u32> stepAt_;  // by address and frame
  llvm::DenseMap<llvm::StringRef, const Decoded*> byBytes_;
};

}  // namespace

Exploration explore(const CodeObject& object, const Kernel& kernel, std::deque<Decoded>& decoded) {
  return Explorer(object, kernel, decoded).run();
}

}  // namespace gcnkit::check
