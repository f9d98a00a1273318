#include "emu/lane_gather.h"

#include "emu/lanes.h"

namespace gcnkit::emu {
namespace {

using Part = u32 __attribute__((ext_vector_type(kHostLanes)));

Part loadPart(const u32* from) {
  Part part;
  std::memcpy(&part, from, sizeof part);
  return part;
}

// One host vector of lanes. Permutes are several times faster than the CPU's gather instructions.
Part gatherPart(const u32* in, const LaneMap& map, unsigned first, unsigned size) {
  const Part from = loadPart(map.from + first);
  const auto permuted = [&](unsigned part) {
    return __builtin_shufflevector(loadPart(in + part * kHostLanes), from);
  };
  if (map.narrow) {
    const auto [one, other] = map.parts[first / kHostLanes];
    return from / kHostLanes == one ? permuted(one) : permuted(other);
  }
  Part result = permuted(0);
#pragma clang loop unroll(disable)
  for (unsigned part = 1; part < size / kHostLanes; ++part)
    result = from / kHostLanes == part ? permuted(part) : result;
  return result;
}

u64 lanesWithActiveSource(const Wave& wave, const LaneMap& map) {
  const u64 exec = wave.exec();
  if (exec == wave.allLanes) return exec;
  const Chunk low = static_cast<u32>(exec);
  const Chunk high = static_cast<u32>(exec >> 32);
  return lanesWhere(wave, map.from,
                    [&](Chunk from) { return ((from < 32 ? low : high) >> (from & 31) & 1) != 0; });
}

}  // namespace

LaneMap::LaneMap(isa::LanePattern pattern, int amount, unsigned waveSize) : narrow(true) {
  for (unsigned lane = 0; lane < waveSize; ++lane) {
    const int source = pattern(static_cast<int>(lane), amount);
    if (source < 0) inRange &= ~(u64{1} << lane);
    from[lane] = source < 0 ? lane : source;

    auto& [one, other] = parts[lane / kHostLanes];
    const u8 part = from[lane] / kHostLanes;
    if (lane % kHostLanes == 0) one = other = part;
    if (part == one || part == other) continue;
    narrow &= one == other;
    other = part;
  }
}

LaneMap::LaneMap(const u32* sources, unsigned reach, unsigned waveSize) : narrow(reach <= 2 * kHostLanes) {
  for (unsigned first = 0; first < waveSize; first += kChunkLanes)
    storeChunk(from + first, loadChunk(sources + first));
  for (unsigned part = 0; narrow && part < waveSize / kHostLanes; ++part) {
    parts[part][0] = sources[part * kHostLanes] / kHostLanes & ~1U;
    parts[part][1] = parts[part][0] + 1;
  }
}

u64 LaneGather::operator()(Wave& wave, const LaneMap& map) const {
  const u64 valid = map.inRange & (readsInactive ? wave.allLanes : lanesWithActiveSource(wave, map));
  const Part bits = loadPart(reinterpret_cast<const u32*>(&kLaneBit));
  const u32* in = wave.file + source;
  u32* out = wave.file + result;
  const unsigned size = wave.size;
#pragma clang loop unroll(disable)
  for (unsigned first = 0; first < size; first += kHostLanes) {
    const Part part =
        (bits & static_cast<u32>(valid >> first)) != 0 ? gatherPart(in, map, first, size) : Part{};
    std::memcpy(out + first, &part, sizeof part);
  }
  return valid;
}

}  // namespace gcnkit::emu
