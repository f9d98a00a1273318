#include <fmt/core.h>

#include <algorithm>

#include "check/register_set.h"
#include "check/rules.h"

namespace gcnkit::check {
namespace {

using isa::Access;

constexpr std::string_view kRule = "register-count";

struct File {
  const char* name;
  unsigned first, end;
};
constexpr File kVgprs{"VGPR", isa::kFirstVgpr, isa::kFirstAgpr};
constexpr File kAgprs{"AGPR", isa::kFirstAgpr, isa::kRegisters};
constexpr File kSgprs{"SGPR", 0, isa::kVcc};

// A count that the code should stay within.
struct Limit {
  std::optional<unsigned> count;
  const char* source;
  std::string fix;
  Severity severity = Severity::Error;
};

class RegisterCounts {
 public:
  RegisterCounts(const Subject& subject, Findings& findings)
      : subject_(subject),
        descriptor_(subject.kernel.descriptor),
        metadata_(subject.kernel.metadata),
        findings_(findings) {
    for (const Decoded& decoded : subject.graph.decoded()) {
      for (const Access& access : decoded.effects.reads) used_.add(access);
      for (const Access& access : decoded.effects.writes) used_.add(access);
    }
    if (const SourceFacts::Kernel* source = subject.source()) {
      statedVgprs_ = source->vgprs;
      statedSgprs_ = source->sgprs;
    }
  }

  void checkVgprs() {
    const unsigned count = needed(kVgprs);
    const std::string fix = raise("next_free_vgpr", count);
    const bool unified = subject_.target.has(Feature::UnifiedVgprFile);
    const bool sharesWithAgprs = unified && needed(kAgprs) != 0;
    // With no AGPR in use the VGPRs do go on. Matrix kernels keep their sums there on purpose.
    const bool strays = unified && std::ranges::none_of(subject_.graph.decoded(), [](const Decoded& decoded) {
                          return decoded.effects.has(isa::Trait::Matrix);
                        });
    const auto offsetIf = [&](bool applies) {
      return applies ? std::optional(descriptor_.accumOffset) : std::nullopt;
    };
    const char* beforeAgprs = "lie before the AGPRs";
    const std::string offsetFix = raise("accum_offset", (count + 3) & ~3U);
    check(kVgprs, {{offsetIf(sharesWithAgprs), beforeAgprs, offsetFix},
                   {descriptor_.vgprs, kAllocated, fix},
                   {statedVgprs_, kStated, fix},
                   {offsetIf(strays), beforeAgprs, offsetFix, Severity::Warning},
                   inMetadata(metadata_.vgprs, ".vgpr_count", count)});
  }

  void checkAgprs() {
    const unsigned count = needed(kAgprs);
    const std::string fix = raise("next_free_vgpr", descriptor_.accumOffset + count);
    std::optional<unsigned> stated = statedVgprs_;
    if (stated) *stated -= std::min(*stated, descriptor_.accumOffset);
    check(kAgprs, {{descriptor_.agprs, kAllocated, fix},
                   {stated, kStated, fix},
                   inMetadata(metadata_.agprs, ".agpr_count", count)});
  }

  void checkSgprs() {
    const unsigned count = needed(kSgprs);
    const std::string fix = raise("next_free_sgpr", count);
    const char* reserve =
        count <= descriptor_.sgprs
            ? ", and set no .amdhsa_reserve_ directive to 0: VCC and the like take the last SGPRs"
            : "";
    check(kSgprs, {{descriptor_.sgprs - reservedSgprs(), kAllocated, fix + reserve},
                   {statedSgprs_, kStated, fix},
                   inMetadata(metadata_.sgprs, ".sgpr_count", count)});
  }

 private:
  static constexpr const char* kAllocated = "the descriptor allocates";
  static constexpr const char* kStated = "the source declares";

  static std::string raise(std::string_view directive, unsigned count) {
    return fmt::format("raise .amdhsa_{} to at least {}", directive, count);
  }

  // The card does not go by it, and 0 means that it does not say.
  static Limit inMetadata(unsigned count, std::string_view key, unsigned needed) {
    return {count != 0 ? std::optional(count) : std::nullopt, "the metadata declares",
            fmt::format("raise {} to at least {}", key, needed), Severity::Warning};
  }

  unsigned needed(const File& file) const {
    unsigned count = file.end - file.first;
    while (count > 0 && !used_[file.first + count - 1]) --count;
    return count;
  }

  // Before gfx10 these are the last of the wave's SGPRs, in this order from the end.
  unsigned reservedSgprs() const {
    if (subject_.target.generation >= Generation::Gfx10) return 0;
    if (used_[isa::kFlatScratch] || used_[isa::kFlatScratch + 1]) return 6;
    if (subject_.object.targetId().xnack == true) return 4;
    return used_[isa::kVcc] || used_[isa::kVcc + 1] ? 2 : 0;
  }

  // Reports the first instruction that breaks the first limit to be broken.
  void check(const File& file, std::initializer_list<Limit> limits) {
    const unsigned count = needed(file);
    for (const Limit& limit : limits) {
      if (limit.count && count > *limit.count && report(file, *limit.count, limit)) return;
    }
  }

  bool report(const File& file, unsigned count, const Limit& limit) {
    const auto isPast = [&](const Access& access) {
      return access.first >= file.first && access.first < file.end && access.end() > file.first + count;
    };
    for (const Node& node : subject_.graph.nodes()) {
      for (const auto* accesses : {&node.effects().writes, &node.effects().reads}) {
        const auto past = std::ranges::find_if(*accesses, isPast);
        if (past == accesses->end() || subject_.waives(kRule, node.address)) continue;
        findings_.push_back({.severity = limit.severity,
                             .rule = kRule,
                             .address = node.address,
                             .message = fmt::format("{} is past the {} {}s that {}", past->name(), count,
                                                    file.name, limit.source),
                             .fix = limit.fix});
        return true;
      }
    }
    return false;
  }

  const Subject& subject_;
  const KernelDescriptor& descriptor_;
  const KernelMetadata& metadata_;
  Findings& findings_;
  RegisterSet used_;
  std::optional<unsigned> statedVgprs_;
  std::optional<unsigned> statedSgprs_;
};

}  // namespace

void checkRegisterCounts(const Subject& subject, Findings& findings) {
  RegisterCounts counts(subject, findings);
  counts.checkVgprs();
  counts.checkAgprs();
  counts.checkSgprs();
}

}  // namespace gcnkit::check
