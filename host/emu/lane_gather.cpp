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

// Permutes are several times faster than the CPU's gather instructions.
template <unsigned kSize, bool kNarrow>
void gather(u32* __restrict out, const u32* in, const LaneMap& map, u64 valid) {
  const Part bits = loadPart(reinterpret_cast<const u32*>(&kLaneBit));
  for (unsigned first = 0; first < kSize; first += kHostLanes) {
    const Part from = loadPart(map.from + first);
    const auto partAt = [&](unsigned index) {
      return kNarrow ? map.parts[first / kHostLanes][index] : index;
    };
    Part result = __builtin_shufflevector(loadPart(in + partAt(0) * kHostLanes), from);
    for (unsigned index = 1; index < (kNarrow ? 2 : kSize / kHostLanes); ++index) {
      const Part permuted = __builtin_shufflevector(loadPart(in + partAt(index) * kHostLanes), from);
      result = from / kHostLanes == partAt(index) ? permuted : result;
    }
    result = (bits & static_cast<u32>(valid >> first)) != 0 ? result : Part{};
    std::memcpy(out + first, &result, sizeof result);
  }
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
  // Two host vectors may hold a whole wave32.
  const bool narrow = map.narrow && wave.size > 2 * kHostLanes;
  const auto run = wave.size == 64 ? (narrow ? gather<64, true> : gather<64, false>)
                                   : (narrow ? gather<32, true> : gather<32, false>);
  run(wave.file + result, wave.file + source, map, valid);
  return valid;
}

}  // namespace gcnkit::emu
