#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gcnkit {

// The 64 bytes at NAME.kd, unpacked.
struct KernelDescriptor {
  std::uint32_t ldsBytes = 0;
  std::uint32_t scratchBytes = 0;  // of one work-item
  std::uint32_t kernargBytes = 0;  // 0 means unspecified
  bool dynamicStack = false;
  unsigned waveSize = 64;
  bool processorMode = false;  // WGP_MODE: a workgroup spreads over two compute units

  // What the card allocates, which is the declared count rounded up to its granule.
  unsigned vgprs = 0;
  unsigned agprs = 0;
  unsigned sgprs = 0;        // with VCC and the other reserved registers
  unsigned accumOffset = 0;  // where AGPRs start in a unified file

  unsigned floatMode = 0;  // the low byte of the MODE register: rounding and denormals
  // A target without these two bits behaves as if both were set, and that is how they read here.
  bool dx10Clamp = false;
  bool ieeeMode = false;
  bool fp16Overflow = false;

  // User SGPRs, in the order that they are set up.
  bool privateSegmentBuffer = false;
  bool dispatchPointer = false;
  bool queuePointer = false;
  bool kernargPointer = false;
  bool dispatchId = false;
  bool flatScratchInit = false;
  bool privateSegmentSize = false;
  unsigned preloadDwords = 0;
  unsigned preloadOffsetDwords = 0;
  unsigned userSgprs = 0;

  // System registers.
  std::array<bool, 3> workgroupId{};
  bool workgroupInfo = false;
  bool privateSegment = false;
  unsigned workItemIdDimensions = 1;
};

struct KernelArgument {
  std::string name;
  std::string kind;  // .value_kind: by_value, global_buffer, hidden_block_count_x and so on
  std::string typeName;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool isConst = false;

  bool hidden() const { return kind.starts_with("hidden_"); }
};

struct KernelMetadata {
  std::vector<KernelArgument> arguments;  // each lies inside kernargBytes
  std::uint32_t kernargBytes = 0;
  std::uint32_t statedKernargBytes = 0;  // .kernarg_segment_size, which in a faulty kernel is less
  std::uint32_t kernargAlignment = 0;
  std::uint32_t ldsBytes = 0;
  std::uint32_t scratchBytes = 0;
  bool dynamicStack = false;
  unsigned waveSize = 0;
  unsigned sgprs = 0;
  unsigned vgprs = 0;
  unsigned agprs = 0;
  unsigned maxGroupSize = 0;
  std::optional<std::array<unsigned, 3>> requiredGroupSize;
  bool uniformGroups = false;
};

// Addresses are the code object's own, counted from the start of its loaded image.
struct Kernel {
  std::string name;
  std::uint64_t descriptorAddress = 0;
  std::uint64_t entryAddress = 0;
  KernelDescriptor descriptor;
  KernelMetadata metadata;

  // Where arguments are preloaded, a wave starts after the code that loads them for firmware that cannot.
  std::uint64_t firstAddress() const {
    constexpr std::uint64_t kPreloadPrologueBytes = 256;
    return entryAddress + (descriptor.preloadDwords != 0 ? kPreloadPrologueBytes : 0);
  }
};

}  // namespace gcnkit
