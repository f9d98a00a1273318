#include "check/declarations/values.h"

namespace gcnkit::check {
namespace {

constexpr u32 kLastWorkItem = 1023;
constexpr u32 kAllPackedIds = (1 << 30) - 1;

unsigned sgprsBeforeKernarg(const KernelDescriptor& descriptor) {
  return 4 * descriptor.privateSegmentBuffer + 2 * descriptor.dispatchPointer + 2 * descriptor.queuePointer;
}

void setSystemSgprs(const Subject& subject, UnsetRegisters& unset) {
  const KernelDescriptor& descriptor = subject.kernel.descriptor;
  const auto [x, y, z] = descriptor.workgroupId;
  const bool architected = subject.target.has(Feature::ArchitectedScratch);
  unsigned count = descriptor.workgroupInfo + (descriptor.privateSegment && !architected);
  if (subject.target.has(Feature::WorkgroupIdsInTtmp)) {
    if (y || z) unset.markSet(isa::kTtmp + 7, 1);
    unset.markSet(isa::kTtmp + 8, 2);
  } else {
    count += x + y + z;
    // They are the trap handler's. Only CDNA 3 and 4 fill them for every kernel.
    if (architected && subject.target.generation < Generation::Gfx10) unset.markSet(isa::kTtmp, 16);
  }
  unset.markSet(0, descriptor.userSgprs + count);
  unset.markSet(isa::kExec, 2);
  unset.markSet(isa::kXnackMask, 2);
  if (architected) unset.markSet(isa::kFlatScratch, 2);
}

}  // namespace

unsigned userSgprsEnabled(const KernelDescriptor& descriptor) {
  return sgprsBeforeKernarg(descriptor) +
         2 * (descriptor.kernargPointer + descriptor.dispatchId + descriptor.flatScratchInit) +
         descriptor.privateSegmentSize + descriptor.preloadDwords;
}

bool usesUpperLanes(const Kernel& kernel) {
  const auto& required = kernel.metadata.requiredGroupSize;
  const u64 largest =
      required ? u64{(*required)[0]} * (*required)[1] * (*required)[2] : kernel.metadata.maxGroupSize;
  return kernel.descriptor.waveSize == 64 && largest > 32;
}

Values Values::atEntry(const Subject& subject) {
  const KernelDescriptor& descriptor = subject.kernel.descriptor;
  Values values;
  setSystemSgprs(subject, values.unset);
  if (usesUpperLanes(subject.kernel)) values.unset.markAllLanesActive();
  if (descriptor.privateSegmentBuffer) values.known.set(3, {Value::Kind::ScratchResource});
  if (descriptor.kernargPointer) {
    values.known.set(sgprsBeforeKernarg(descriptor), {Value::Kind::KernargLow});
    values.known.set(sgprsBeforeKernarg(descriptor) + 1, {Value::Kind::KernargHigh});
  }

  const bool packed = subject.target.has(Feature::PackedWorkItemIds);
  values.unset.markSet(isa::kFirstVgpr, packed ? 1 : descriptor.workItemIdDimensions);
  Value x{.most = kLastWorkItem, .holdsIds = packed};
  if (const auto& size = subject.kernel.metadata.requiredGroupSize; size && (*size)[0] > 1) {
    x.most = (*size)[0] - 1;
    x.reachesMost = true;
  }
  const bool onlyX = !packed || descriptor.workItemIdDimensions == 1;
  values.known.set(isa::kFirstVgpr, onlyX ? x : Value{.most = kAllPackedIds, .holdsIds = true});
  if (subject.target.has(Feature::WorkgroupIdsInTtmp)) {
    values.known.set(isa::kTtmp + 7, {.most = ~0U, .holdsIds = true});
  }
  return values;
}

}  // namespace gcnkit::check
