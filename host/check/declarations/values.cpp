#include "check/declarations/values.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "check/data_flow.h"

namespace gcnkit::check {
namespace {

using isa::Access;
using isa::Purpose;
using Origin = UnsetRegisters::Origin;

class ValueRules {
 public:
  ValueRules(const Subject& subject, Findings& findings)
      : subject_(subject),
        findings_(findings),
        arithmetic_(subject.graph, arithmeticOf),
        spread_(subject.graph, spreadOf) {}

  void step(Values& values, const Node& node) const {
    const auto& access = node.effects().memory;
    const auto start =
        access && access->space == isa::Space::Scalar ? argumentOffset(values.known, node) : std::nullopt;
    values.unset.step(node, spread_[node]);
    values.known.step(node, arithmetic_[node]);
    const i64 declared = subject_.kernel.metadata.statedKernargBytes;
    if (!start || *start >= declared || node.effects().writes.empty()) return;
    const Access& result = node.effects().writes[0];
    for (u64 dword = (declared - *start + 3) / 4; dword < result.count; ++dword) {
      const unsigned index = result.first + dword;
      values.unset.markUnset(index, {index, &node, true});
    }
  }

  void visit(const Values& values, const Node& node) {
    checkExtents(subject_, values.known, node, findings_);
    checkPackedIds(subject_, values.known, node, findings_);
    if (!node.effects().isMemory() && node.effects().flow == isa::Flow::Next) return;
    for (const Access& read : node.effects().reads) {
      const std::optional<unsigned> unset = values.unset.firstIn(read);
      const char* use = unset ? useOf(values, node, read) : nullptr;
      if (!unset || use == nullptr) continue;
      uses_.push_back({&node, *unset, values.unset.originOf(*unset), use});
    }
  }

  // An instruction with several nodes must have the fault in all of them.
  void reportUnset() {
    // A jump that was not followed may lead to what sets a register, and then to all but the start.
    if (!subject_.graph.hasAllPaths()) {
      std::erase_if(uses_, [&](const Use& use) {
        return !subject_.graph.isUnavoidable(*use.node) && use.node->effects().flow != isa::Flow::Jump;
      });
    }
    if (uses_.empty()) return;
    std::map<u64, std::size_t> nodesAt;
    for (const Node& node : subject_.graph.nodes()) ++nodesAt[node.address];
    std::map<std::pair<u64, unsigned>, std::set<const Node*>> faulty;
    for (const Use& use : uses_) faulty[{use.node->address, use.index}].insert(use.node);
    std::set<unsigned> reported;  // one fault gets one report
    for (const auto& [node, index, origin, what] : uses_) {
      if (faulty[{node->address, index}].size() == nodesAt[node->address] &&
          !subject_.waives(lacksLdsLimit(*node, index, origin) ? "lds-m0" : "unset", node->address) &&
          reported.insert(origin.index).second) {
        report(*node, index, origin, what);
      }
    }
  }

 private:
  struct Use {
    const Node* node;
    unsigned index;
    Origin origin;
    const char* what;
  };

  // Null where an unset value does no harm yet.
  const char* useOf(const Values& values, const Node& node, const Access& read) const {
    const auto& access = node.effects().memory;
    switch (read.purpose) {
      case Purpose::Address: return node.effects().isMemory() ? "is an address" : "is a jump's target";
      case Purpose::Resource: return "is in a buffer resource";
      case Purpose::Condition: return "decides a branch";
      case Purpose::Control: return "steers this access";
      case Purpose::ActiveLanes: return access ? "chooses the lanes of this access" : nullptr;
      case Purpose::Data: return access && isGlobal(values, *access) ? "is stored" : nullptr;
      default: return nullptr;
    }
  }

  // Calls and spills put unset registers in scratch.
  bool isGlobal(const Values& values, const isa::MemoryAccess& access) const {
    if (access.space == isa::Space::Lds || reachesScratch(values.known, access)) return false;
    const KernelDescriptor& descriptor = subject_.kernel.descriptor;
    const bool mayBeScratch = access.space == isa::Space::Flat ||
                              (access.space == isa::Space::Buffer && descriptor.privateSegmentBuffer);
    return !mayBeScratch || (descriptor.scratchBytes == 0 && !descriptor.dynamicStack);
  }

  std::string remedyFor(unsigned index) const {
    const bool secondId = index == isa::kFirstVgpr + 1 || index == isa::kFirstVgpr + 2;
    if (secondId && subject_.target.has(Feature::PackedWorkItemIds)) {
      return "set it first; on this target all three work-item ids are packed in v0";
    }
    if (secondId)
      return fmt::format("set it first; for a work-item id, .amdhsa_system_vgpr_workitem_id {}",
                         index - isa::kFirstVgpr);
    if (index >= isa::kTtmp && index < isa::kTtmp + 16 && !subject_.target.has(Feature::WorkgroupIdsInTtmp))
      return "on this target the workgroup ids follow the user SGPRs";
    if (index == isa::kTtmp + 7) return ".amdhsa_system_sgpr_workgroup_id_y 1";
    if (index == isa::kVcc + 1) {
      return subject_.kernel.descriptor.waveSize == 64
                 ? "in waves of 64 a mask has two halves: set all of vcc"
                 : "in waves of 32 a mask is vcc_lo alone";
    }
    if (index / 2 == isa::kFlatScratch / 2)
      return "set flat_scratch from the SGPRs of .amdhsa_user_sgpr_flat_scratch_init";
    if (index >= subject_.kernel.descriptor.userSgprs + 3) return "";
    return subject_.target.has(Feature::WorkgroupIdsInTtmp)
               ? "set it first; on this target the workgroup ids are in ttmp9 and ttmp7"
               : "set it first; for a pointer or a workgroup id, enable it in the descriptor";
  }

  bool lacksLdsLimit(const Node& node, unsigned index, const Origin& origin) const {
    return index == isa::kM0 && origin.reader == nullptr && subject_.target.has(Feature::LdsNeedsM0) &&
           node.effects().pipe == isa::Pipe::Lds;
  }

  void report(const Node& node, unsigned index, const Origin& origin, const char* use) {
    if (lacksLdsLimit(node, index, origin)) {
      findings_.push_back({.rule = "lds-m0",
                           .address = node.address,
                           .message = fmt::format("on {} m0 limits every LDS access, and nothing has set it",
                                                  subject_.target.name),
                           .fix = "s_mov_b32 m0, -1"});
      return;
    }
    const std::string name = isa::registerName(index);
    const std::string source = isa::registerName(origin.index);
    Finding finding{.rule = "unset", .address = node.address};
    if (origin.reader == nullptr) {
      finding.message = fmt::format("{} {}, but nothing has set it", name, use);
    } else if (origin.pastArguments) {
      finding.message =
          fmt::format("{} {}, but its value comes from past the end of the arguments", name, use);
      finding.notes.push_back({origin.reader->address, source + " is loaded here"});
    } else {
      finding.message =
          fmt::format("{} {}, but its value comes from {}, which nothing had set", name, use, source);
      finding.notes.push_back({origin.reader->address, source + " is read here"});
    }
    if (!origin.pastArguments) finding.fix = remedyFor(origin.index);
    findings_.push_back(std::move(finding));
  }

  const Subject& subject_;
  Findings& findings_;
  Facts<Arithmetic> arithmetic_;
  Facts<Spread> spread_;
  std::vector<Use> uses_;
};

}  // namespace

void checkValues(const Subject& subject, Findings& findings) {
  ValueRules rules(subject, findings);
  flowForward(
      subject.graph, Values::atEntry(subject),
      [&](Values& values, const Node& node) { rules.step(values, node); },
      [&](const Values& values, const Node& node) { rules.visit(values, node); });
  rules.reportUnset();
}

}  // namespace gcnkit::check
