#include "emu/lane_gather.h"

#include "emu/lanes.h"

namespace gcnkit::emu {
namespace {

using Octet = u32 __attribute__((ext_vector_type(8)));

Octet loadOctet(const u32* from) {
  Octet octet;
  std::memcpy(&octet, from, sizeof octet);
  return octet;
}

void gather(u32* __restrict out, const u32* in, const LaneMap& map, unsigned size) {
  if (!map.narrow) {
    for (unsigned lane = 0; lane < size; ++lane) out[lane] = in[map.from[lane]];
    return;
  }
  for (unsigned first = 0; first < size; first += 8) {
    const auto [one, other] = map.octets[first / 8];
    const Octet from = loadOctet(map.from + first);
    const Octet result = from / 8 == one ? __builtin_shufflevector(loadOctet(in + one * 8), from)
                                         : __builtin_shufflevector(loadOctet(in + other * 8), from);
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

    auto& [one, other] = octets[lane / 8];
    const u8 octet = from[lane] / 8;
    if (lane % 8 == 0) one = other = octet;
    if (octet == one || octet == other) continue;
    narrow &= one == other;
    other = octet;
  }
}

u64 LaneGather::operator()(Wave& wave, const LaneMap& map) const {
  u32* out = wave.file + result;
  gather(out, wave.file + source, map, wave.size);
  const u64 valid = map.inRange & (readsInactive ? wave.allLanes : lanesWithActiveSource(wave, map));
  if (valid != wave.allLanes) {
    for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
      storeChunk(out + first, loadChunk(out + first) & bitCast<Chunk>(testsOf(valid, first)));
    }
  }
  return valid;
}

}  // namespace gcnkit::emu
