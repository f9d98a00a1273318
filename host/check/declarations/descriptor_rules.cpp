#include <fmt/core.h>

#include <algorithm>

#include "check/declarations/values.h"

// What the descriptor and the metadata say, compared with each other and with the target.
namespace gcnkit::check {

void checkDescriptor(const Subject& subject, Findings& findings) {
  const std::string& name = subject.kernel.name;
  const KernelDescriptor& descriptor = subject.kernel.descriptor;
  const KernelMetadata& metadata = subject.kernel.metadata;
  const auto add = [&](std::string_view rule, std::string message, Severity severity = Severity::Error) {
    findings.push_back({.severity = severity,
                        .rule = rule,
                        .address = subject.kernel.entryAddress,
                        .message = std::move(message)});
  };

  const auto compare = [&](std::string_view what, unsigned inDescriptor, unsigned inMetadata) {
    if (inDescriptor == inMetadata) return;
    add("metadata", fmt::format("the descriptor of {} gives {} as {}, and its metadata as {}", name, what,
                                inDescriptor, inMetadata));
  };
  compare("the LDS size", descriptor.ldsBytes, metadata.ldsBytes);
  compare("the scratch size", descriptor.scratchBytes, metadata.scratchBytes);
  if (descriptor.kernargBytes != 0)
    compare("the size of the arguments", descriptor.kernargBytes, metadata.statedKernargBytes);
  if (metadata.kernargBytes > metadata.statedKernargBytes) {
    add("metadata", fmt::format("{} lists {} bytes of arguments, and its .kernarg_segment_size is {}", name,
                                metadata.kernargBytes, metadata.statedKernargBytes));
  }
  // The runtime adds a stack only if the metadata asks, which it can from version 5.
  if (descriptor.dynamicStack && !metadata.dynamicStack && subject.object.version() >= 5)
    add("metadata",
        fmt::format("the descriptor of {} uses a dynamic stack, and its metadata does not", name));
  if (descriptor.waveSize != metadata.waveSize) {
    add("wave-size", fmt::format("the descriptor of {} asks for waves of {}, and its metadata for {}", name,
                                 descriptor.waveSize, metadata.waveSize));
  }

  // The card goes by the descriptor, so this does no harm until the code uses them.
  const auto compareCounts = [&](std::string_view what, unsigned allocated, unsigned inMetadata) {
    if (inMetadata <= allocated) return;
    add("metadata",
        fmt::format("the descriptor of {} allocates {} {}, and its metadata declares {}", name, allocated,
                    what, inMetadata),
        Severity::Warning);
  };
  compareCounts("VGPRs", std::max(descriptor.vgprs, descriptor.accumOffset + descriptor.agprs),
                metadata.vgprs);
  if (subject.target.generation < Generation::Gfx10) compareCounts("SGPRs", descriptor.sgprs, metadata.sgprs);

  if (const unsigned enabled = userSgprsEnabled(descriptor); enabled > descriptor.userSgprs) {
    add("metadata", fmt::format("the descriptor of {} enables {} user SGPRs, and counts {}", name, enabled,
                                descriptor.userSgprs));
  }
  if (const auto& size = metadata.requiredGroupSize; size && metadata.maxGroupSize != 0) {
    if (const u64 items = u64{(*size)[0]} * (*size)[1] * (*size)[2]; items > metadata.maxGroupSize) {
      add("metadata", fmt::format("{} requires groups of {} work-items, and allows at most {}", name, items,
                                  metadata.maxGroupSize));
    }
  }
  constexpr unsigned kLargestGroup = 1024;
  if (metadata.maxGroupSize > kLargestGroup) {
    add("metadata", fmt::format("{} allows groups of {} work-items, and a card has room for {}", name,
                                metadata.maxGroupSize, kLargestGroup));
  }
  const unsigned preloadEnd = 4 * (descriptor.preloadOffsetDwords + descriptor.preloadDwords);
  if (descriptor.preloadDwords != 0 && preloadEnd > ((metadata.statedKernargBytes + 15) & ~15U)) {
    add("argument-size", fmt::format("{} preloads the arguments up to byte {}, and declares {}", name,
                                     preloadEnd - 1, metadata.statedKernargBytes));
  }
  if (descriptor.ldsBytes > subject.target.ldsBytes) {
    add("lds-size", fmt::format("{} declares {} bytes of LDS, and {} has {}", name, descriptor.ldsBytes,
                                subject.target.name, subject.target.ldsBytes));
  }
}

}  // namespace gcnkit::check
