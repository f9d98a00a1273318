#include "object/descriptor.h"

#include <llvm/Support/AMDHSAKernelDescriptor.h>

#include <algorithm>
#include <cstring>

namespace gcnkit {
namespace {

using Packed = llvm::amdhsa::kernel_descriptor_t;
static_assert(sizeof(Packed) == kDescriptorBytes);

// Positions are those of AMDGPUUsage's tables. LLVM's names for them change between releases.
unsigned field(std::uint32_t word, unsigned high, unsigned low) {
  return word >> low & ((2U << (high - low)) - 1);
}
bool bit(std::uint32_t word, unsigned position) { return field(word, position, position) != 0; }

void readRegisterCounts(const Packed& packed, const Target& target, KernelDescriptor& out) {
  const bool unified = target.has(Feature::UnifiedVgprFile);
  const unsigned granule = unified || out.waveSize == 32 ? 8 : 4;
  const unsigned allocated = (field(packed.compute_pgm_rsrc1, 5, 0) + 1) * granule;
  out.vgprs = std::min(allocated, 256U);
  if (unified) {
    out.accumOffset = (field(packed.compute_pgm_rsrc3, 5, 0) + 1) * 4;
    // VGPRs go on past the offset, where they are the AGPRs under another name.
    out.agprs = std::min(allocated - std::min(allocated, out.accumOffset), 256U);
  } else {
    out.agprs = target.has(Feature::Agprs) ? out.vgprs : 0;
  }

  const unsigned blocks = field(packed.compute_pgm_rsrc1, 9, 6);
  switch (target.generation) {
    case Generation::Gfx8: out.sgprs = (blocks + 1) * 8; break;
    case Generation::Gfx9: out.sgprs = (blocks / 2 + 1) * 16; break;
    default: out.sgprs = 128;
  }
}

void readModes(std::uint32_t rsrc1, const Target& target, KernelDescriptor& out) {
  out.floatMode = field(rsrc1, 19, 12);
  out.dx10Clamp = !target.has(Feature::IeeeModeBits) || bit(rsrc1, 21);
  out.ieeeMode = !target.has(Feature::IeeeModeBits) || bit(rsrc1, 23);
  out.fp16Overflow = target.generation >= Generation::Gfx9 && bit(rsrc1, 26);
}

void readEntryState(const Packed& packed, const Target& target, KernelDescriptor& out) {
  const std::uint32_t properties = packed.kernel_code_properties;
  out.privateSegmentBuffer = bit(properties, 0);
  out.dispatchPointer = bit(properties, 1);
  out.queuePointer = bit(properties, 2);
  out.kernargPointer = bit(properties, 3);
  out.dispatchId = bit(properties, 4);
  out.flatScratchInit = bit(properties, 5);
  out.privateSegmentSize = bit(properties, 6);
  if (target.has(Feature::KernargPreload)) {
    out.preloadDwords = field(packed.kernarg_preload, 6, 0);
    out.preloadOffsetDwords = field(packed.kernarg_preload, 15, 7);
  }

  const std::uint32_t rsrc2 = packed.compute_pgm_rsrc2;
  out.privateSegment = bit(rsrc2, 0);
  out.userSgprs = field(rsrc2, 5, 1);
  out.workgroupId = {bit(rsrc2, 7), bit(rsrc2, 8), bit(rsrc2, 9)};
  out.workgroupInfo = bit(rsrc2, 10);
  out.workItemIdDimensions = std::min(field(rsrc2, 12, 11) + 1, 3U);
}

}  // namespace

void readDescriptor(std::span<const std::byte, kDescriptorBytes> bytes, const Target& target,
                    Kernel& kernel) {
  Packed packed;
  std::memcpy(&packed, bytes.data(), sizeof packed);
  kernel.entryAddress = kernel.descriptorAddress + packed.kernel_code_entry_byte_offset;

  KernelDescriptor& out = kernel.descriptor;
  out.ldsBytes = packed.group_segment_fixed_size;
  out.scratchBytes = packed.private_segment_fixed_size;
  out.kernargBytes = packed.kernarg_size;
  out.waveSize = target.has(Feature::Wave32) && bit(packed.kernel_code_properties, 10) ? 32 : 64;
  out.processorMode = target.has(Feature::Wave32) && bit(packed.compute_pgm_rsrc1, 29);
  out.dynamicStack = bit(packed.kernel_code_properties, 11);
  readRegisterCounts(packed, target, out);
  readModes(packed.compute_pgm_rsrc1, target, out);
  readEntryState(packed, target, out);
}

}  // namespace gcnkit
