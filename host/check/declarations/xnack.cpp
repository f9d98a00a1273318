#include <fmt/core.h>

#include <algorithm>

#include "check/register_set.h"
#include "check/rules.h"

// After a page fault the hardware replays a whole clause: a run of scalar, or of vector, memory instructions.
namespace gcnkit::check {
namespace {

using isa::Access;
using isa::Pipe;

// LLVM looks no further back than this for a clause's addresses, so its output has faults beyond.
constexpr std::size_t kLlvmLookBack = 5;
constexpr std::size_t kLongestClause = 63;  // that a wait counter can hold in flight

enum class Kind : u8 { Scalar, Vector, None };

Kind kindOf(const isa::Effects& effects) {
  if (effects.pipe == Pipe::ScalarMemory) return Kind::Scalar;
  return effects.pipe == Pipe::VectorMemory || effects.pipe == Pipe::Flat ? Kind::Vector : Kind::None;
}

// An atomic is a clause by itself, and may return into its own data.
bool joinsClauses(const isa::Effects& effects) {
  return kindOf(effects) != Kind::None && !effects.has(isa::Trait::Atomic);
}

const Access* clobbered(const isa::Effects& reader, const isa::Effects& writer) {
  const auto found = std::ranges::find_if(reader.reads, [&](const Access& read) {
    return read.purpose != isa::Purpose::Data &&
           std::ranges::any_of(writer.writes, [&](const Access& write) { return write.overlaps(read); });
  });
  return found == reader.reads.end() ? nullptr : &*found;
}

class Clause {
 public:
  Clause(const Subject& subject, Findings& findings) : subject_(subject), findings_(findings) {}

  void add(const Node& node) {
    const isa::Effects& effects = node.effects();
    const bool follows = !members_.empty() && members_.back()->nextAddress() == node.address &&
                         kindOf(members_.back()->effects()) == kindOf(effects);
    if (!follows || !joinsClauses(effects)) end();
    // As LLVM has it, stores before the first load are out of danger.
    if (!joinsClauses(effects) || (members_.empty() && effects.writes.empty())) return;
    members_.push_back(&node);
    for (const Access& read : effects.reads) addresses_.add(read);
    const auto overwrites = [&](const Access& write) { return addresses_.meets(write); };
    if (std::ranges::any_of(effects.writes, overwrites)) overwriters_.push_back(members_.size() - 1);
  }

  void end() {
    if (members_.empty()) return;
    for (const std::size_t member : overwriters_) judge(member);
    members_.clear();
    addresses_.reset();
    overwriters_.clear();
  }

 private:
  void judge(std::size_t member) {
    const Node& overwriter = *members_[member];
    const bool alone = members_.size() == 1;
    const bool xnackIsOn = subject_.object.targetId().xnack.has_value();
    // By itself a load lands whole or not at all, unless it is scalar and crosses a page.
    const bool mayCross =
        kindOf(overwriter.effects()) == Kind::Scalar && overwriter.effects().writes[0].count > 1;
    if (alone && !mayCross) return;
    for (std::size_t distance = 0; distance <= std::min(member, kLongestClause); ++distance) {
      const Node& reader = *members_[member - distance];
      const Access* address = clobbered(reader.effects(), overwriter.effects());
      if (address == nullptr) continue;
      const bool compilersDoIt = alone || distance > kLlvmLookBack;
      const bool compiled = subject_.object.isCompiled();
      if (compilersDoIt && compiled && !xnackIsOn) return;

      Finding finding{
          .severity = compilersDoIt && (compiled || !xnackIsOn) ? Severity::Warning : Severity::Error,
          .rule = "xnack-replay",
          .address = overwriter.address,
          .message = fmt::format("this load overwrites {}, which is needed again if XNACK replays {}",
                                 address->name(), alone ? "it" : "its clause"),
          .fix = alone ? "load into other registers, or build for xnack-"
                       : "load into other registers, break the clause with s_nop 0, or build for xnack-"};
      if (distance != 0) finding.notes.push_back({reader.address, "it is an address here"});
      findings_.push_back(std::move(finding));
      return;
    }
  }

  const Subject& subject_;
  Findings& findings_;
  std::vector<const Node*> members_;
  RegisterSet addresses_;
  std::vector<std::size_t> overwriters_;  // in members_
};

}  // namespace

void checkXnack(const Subject& subject, Findings& findings) {
  if (!subject.target.has(Feature::Xnack) || subject.object.targetId().xnack == false) return;
  Clause clause(subject, findings);
  for (const Node& node : subject.graph.nodes()) clause.add(node);
  clause.end();
}

}  // namespace gcnkit::check
