#include <fmt/core.h>

#include <algorithm>

#include "check/declarations/values.h"

namespace gcnkit::check {
namespace {

using isa::Access;

class DescriptorRules {
 public:
  DescriptorRules(const Subject& subject, Findings& findings)
      : subject_(subject),
        descriptor_(subject.kernel.descriptor),
        metadata_(subject.kernel.metadata),
        findings_(findings) {}

  void checkAgreement() {
    const auto compare = [&](std::string_view what, unsigned inDescriptor, unsigned inMetadata) {
      if (inDescriptor == inMetadata) return;
      add("metadata", fmt::format("the descriptor of {} gives {} as {}, and its metadata as {}",
                                  subject_.kernel.name, what, inDescriptor, inMetadata));
    };
    compare("the LDS size", descriptor_.ldsBytes, metadata_.ldsBytes);
    compare("the scratch size", descriptor_.scratchBytes, metadata_.scratchBytes);
    if (descriptor_.kernargBytes != 0) {
      compare("the size of the arguments", descriptor_.kernargBytes, metadata_.kernargBytes);
    }
    if (descriptor_.waveSize != metadata_.waveSize) {
      add("wave-size", fmt::format("the descriptor of {} asks for waves of {}, and its metadata for {}",
                                   subject_.kernel.name, descriptor_.waveSize, metadata_.waveSize));
    }
    if (const unsigned enabled = userSgprsEnabled(descriptor_); enabled > descriptor_.userSgprs) {
      add("metadata", fmt::format("the descriptor of {} enables {} user SGPRs, and counts {}",
                                  subject_.kernel.name, enabled, descriptor_.userSgprs));
    }
    if (const auto& size = metadata_.requiredGroupSize; size && metadata_.maxGroupSize != 0) {
      if (const u64 items = u64{(*size)[0]} * (*size)[1] * (*size)[2]; items > metadata_.maxGroupSize) {
        add("metadata", fmt::format("{} requires groups of {} work-items, and allows at most {}",
                                    subject_.kernel.name, items, metadata_.maxGroupSize));
      }
    }
    // The card goes by the descriptor, so this does no harm until the code uses them.
    const auto compareCounts = [&](std::string_view what, unsigned allocated, unsigned inMetadata) {
      if (inMetadata <= allocated) return;
      add("metadata",
          fmt::format("the descriptor of {} allocates {} {}, and its metadata declares {}",
                      subject_.kernel.name, allocated, what, inMetadata),
          Severity::Warning);
    };
    compareCounts("VGPRs", std::max(descriptor_.vgprs, descriptor_.accumOffset + descriptor_.agprs),
                  metadata_.vgprs);
    if (subject_.target.generation < Generation::Gfx10)
      compareCounts("SGPRs", descriptor_.sgprs, metadata_.sgprs);
    if (descriptor_.ldsBytes > subject_.target.ldsBytes) {
      add("lds-size", fmt::format("{} declares {} bytes of LDS, and {} has {}", subject_.kernel.name,
                                  descriptor_.ldsBytes, subject_.target.name, subject_.target.ldsBytes));
    }
  }

  void checkRegisterCounts() {
    for (const Decoded& decoded : subject_.graph.decoded()) {
      for (const Access& access : decoded.effects.reads) used_.add(access);
      for (const Access& access : decoded.effects.writes) used_.add(access);
    }
    const bool endsAtAgprs =
        subject_.target.has(Feature::UnifiedVgprFile) && (used_ >> isa::kFirstAgpr).any();
    const unsigned vgprs =
        endsAtAgprs ? std::min(descriptor_.vgprs, descriptor_.accumOffset) : descriptor_.vgprs;
    checkFile({"VGPR", isa::kFirstVgpr, isa::kFirstAgpr, vgprs, metadata_.vgprs},
              endsAtAgprs ? ".amdhsa_accum_offset" : ".amdhsa_next_free_vgpr", 0);
    checkFile({"AGPR", isa::kFirstAgpr, isa::kRegisters, descriptor_.agprs, metadata_.agprs},
              ".amdhsa_next_free_vgpr", descriptor_.accumOffset);
    checkFile({"SGPR", 0, isa::kVcc, descriptor_.sgprs - reservedSgprs(), metadata_.sgprs},
              ".amdhsa_next_free_sgpr", 0);
  }

 private:
  struct File {
    const char* name;
    unsigned first, end;
    unsigned allocated;
    unsigned inMetadata;  // 0 if it does not say
  };

  void add(std::string_view rule, std::string message, Severity severity = Severity::Error) {
    findings_.push_back({.severity = severity,
                         .rule = rule,
                         .address = subject_.kernel.entryAddress,
                         .message = std::move(message)});
  }

  // Before gfx10 these are the last of the wave's SGPRs, in this order from the end.
  unsigned reservedSgprs() const {
    if (subject_.target.generation >= Generation::Gfx10) return 0;
    if (used_[isa::kFlatScratch] || used_[isa::kFlatScratch + 1]) return 6;
    if (subject_.object.targetId().xnack == true) return 4;
    return used_[isa::kVcc] || used_[isa::kVcc + 1] ? 2 : 0;
  }

  void checkFile(const File& file, std::string_view directive, unsigned directiveBase) {
    unsigned needed = file.end - file.first;
    while (needed > 0 && !used_[file.first + needed - 1]) --needed;
    const bool harmful = needed > file.allocated;
    if (!harmful && (file.inMetadata == 0 || needed <= file.inMetadata)) return;

    const bool onlyReserved = file.first == 0 && needed <= descriptor_.sgprs;
    const char* reserve =
        onlyReserved ? ", and set no .amdhsa_reserve_ directive to 0: VCC and the like take the last SGPRs"
                     : "";
    const unsigned limit = harmful ? file.allocated : file.inMetadata;
    for (const Node& node : subject_.graph.nodes()) {
      for (const auto* accesses : {&node.effects().writes, &node.effects().reads}) {
        const auto past = std::ranges::find_if(*accesses, [&](const Access& access) {
          return access.first < file.end && access.end() > file.first + limit;
        });
        if (past == accesses->end() || subject_.waives("register-count", node.address)) continue;
        findings_.push_back(
            {.severity = harmful ? Severity::Error : Severity::Warning,
             .rule = "register-count",
             .address = node.address,
             .message = fmt::format("{} is past the {} {}s that the {}", past->name(), limit, file.name,
                                    harmful ? "descriptor allocates" : "metadata declares"),
             .fix = harmful
                        ? fmt::format("raise {} to at least {}{}", directive, directiveBase + needed, reserve)
                        : fmt::format("declare at least {} in the metadata and the descriptor", needed)});
        return;
      }
    }
  }

  const Subject& subject_;
  const KernelDescriptor& descriptor_;
  const KernelMetadata& metadata_;
  Findings& findings_;
  RegisterSet used_;
};

}  // namespace

void checkDescriptor(const Subject& subject, Findings& findings) {
  DescriptorRules rules(subject, findings);
  rules.checkAgreement();
  rules.checkRegisterCounts();
}

}  // namespace gcnkit::check
