#include "emu/lane_gather.h"
#include "emu/lower/families.h"

namespace gcnkit::emu {
namespace {

Slot rowOf(const Lowering& lowering, unsigned operand) {
  return lowering.vectorSlot(lowering.operand(operand));
}

// A gather into a temporary row, and the lanes that will take its result.
struct Permute {
  Permute(Lowering& lowering, Slot source, bool readsInactive, bool zeroesInvalid)
      : gather{lowering.temporaryRows(1), source, readsInactive},
        mask(lowering.temporaryScalars(2)),
        writtenAnyway(zeroesInvalid ? ~u64{0} : 0) {}

  void operator()(Wave& wave, const LaneMap& map, u64 enabled = ~u64{0}) const {
    wave.write64(mask, (gather(wave, map) | writtenAnyway) & enabled & wave.exec());
  }
  void emit(Lowering& lowering, isa::LanePattern pattern, int amount, u64 enabled = ~u64{0}) const {
    lowering.emit([self = *this, enabled, map = lowering.keep(LaneMap(pattern, amount, lowering.waveSize()))](
                      Wave& wave) { self(wave, *map, enabled); });
  }
  void commit(Lowering& lowering, Slot destination) const {
    lowering.emitCopy(destination, {gather.result}, 1, mask);
  }

  LaneGather gather;
  Slot mask;
  u64 writtenAnyway;
};

int exchange(int lane, int distance) { return lane ^ distance; }

void lowerReadFirstLane(Lowering& lowering) {
  const Slot result = lowering.scalarDestination(lowering.operand(0));
  lowering.emit([=, source = rowOf(lowering, 1)](Wave& wave) {
    const u64 exec = wave.exec();
    wave.file[result] = wave.file[source + (exec == 0 ? 0 : __builtin_ctzll(exec))];
  });
}

void lowerReadLane(Lowering& lowering) {
  const Slot result = lowering.scalarDestination(lowering.operand(0));
  const Scalar lane = lowering.scalarSource(lowering.operand(2));
  lowering.emit([=, source = rowOf(lowering, 1)](Wave& wave) {
    wave.file[result] = wave.file[source + (lane.read32(wave) & (wave.size - 1))];
  });
}

void lowerWriteLane(Lowering& lowering) {
  const Scalar value = lowering.scalarSource(lowering.operand(1));
  const Scalar lane = lowering.scalarSource(lowering.operand(2));
  lowering.emit([=, result = rowOf(lowering, 0)](Wave& wave) {
    wave.file[result + (lane.read32(wave) & (wave.size - 1))] = value.read32(wave);
  });
}

// Each lane picks one of the sixteen in its own row or in the neighbouring one.
void lowerPermlane16(Lowering& lowering) {
  const u32 options = lowering.bits("op_sel");
  const Permute permute(lowering, rowOf(lowering, 1), (options & 1) != 0, (options & 2) != 0);
  const unsigned otherRow = lowering.name().starts_with("v_permlanex") ? 16 : 0;
  const bool perLane = lowering.name().ends_with("_var_b32");
  const LaneArgument picks =
      perLane ? LaneArgument{rowOf(lowering, 2)} : LaneArgument{lowering.temporaryRows(1), 0};
  if (!perLane) {
    const Scalar low = lowering.scalarSource(lowering.operand(2));
    const Scalar high = lowering.scalarSource(lowering.operand(3));
    lowering.emit([=](Wave& wave) {
      const Chunk nibbles = kLaneInChunk < 8 ? Chunk(low.read32(wave)) : Chunk(high.read32(wave));
      storeChunk(wave.file + picks.slot, nibbles >> (kLaneInChunk % 8 * 4));
    });
  }
  lowering.emit([=](Wave& wave) {
    LaneMap map;
    map.narrow = true;
    for (unsigned row = 0; row < wave.size / kChunkLanes; ++row) {
      const unsigned source = row * kChunkLanes ^ otherRow;
      storeChunk(map.from + row * kChunkLanes,
                 (loadChunk(wave.file + picks.slot + row * picks.stride) & 15) + source);
      for (unsigned half = 0; half < 2; ++half)
        map.octets[2 * row][half] = map.octets[2 * row + 1][half] = source / 8 + half;
    }
    permute(wave, map);
  });
  permute.commit(lowering, rowOf(lowering, 0));
}

void lowerPermlane64(Lowering& lowering) {
  if (lowering.waveSize() == 32) return;
  const Permute permute(lowering, rowOf(lowering, 1), true, false);
  permute.emit(lowering, exchange, 32);
  permute.commit(lowering, rowOf(lowering, 0));
}

// The upper rows or half of the first operand change places with the lower ones of the second.
void lowerPermlaneSwap(Lowering& lowering) {
  const int distance = lowering.name() == "v_permlane16_swap_b32" ? 16 : 32;
  const u64 lower = distance == 16 ? 0x0000ffff0000ffff : 0xffffffff;
  const bool readsInactive = lowering.number("fi") != 0;
  const bool zeroesInvalid = lowering.flag("bound_ctrl");
  const Permute toFirst(lowering, rowOf(lowering, 1), readsInactive, zeroesInvalid);
  const Permute toSecond(lowering, rowOf(lowering, 0), readsInactive, zeroesInvalid);
  toFirst.emit(lowering, exchange, distance, ~lower);
  toSecond.emit(lowering, exchange, distance, lower);
  toFirst.commit(lowering, rowOf(lowering, 0));
  toSecond.commit(lowering, rowOf(lowering, 1));
}

void lowerSwizzle(Lowering& lowering) {
  lowering.ignore({"offset"});
  const Permute permute(lowering, rowOf(lowering, 1), false, true);
  permute.emit(lowering, lowering.target.generation == Generation::Gfx8 ? isa::basicSwizzle : isa::swizzle,
               lowering.instruction.immediate16());
  permute.commit(lowering, rowOf(lowering, 0));
}

// The lanes that the byte addresses of ds_permute and ds_bpermute name.
struct LaneAddressing {
  explicit LaneAddressing(Lowering& lowering)
      : addresses(rowOf(lowering, 1)), offset(lowering.number("offset")) {
    // gfx10 and gfx11 run a wave64 permute as two separate halves.
    const bool inHalves =
        lowering.target.generation == Generation::Gfx10 || lowering.target.generation == Generation::Gfx11;
    reach = (inHalves ? 32 : lowering.waveSize()) - 1;
  }

  void findLanes(const Wave& wave, u32* lanes) const {
    for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
      storeChunk(lanes + first,
                 ((loadChunk(wave.file + addresses + first) + offset) / 4 & reach) + (first & ~reach));
    }
  }

  Slot addresses;
  u32 offset;
  u32 reach;
};

void lowerBackwardPermute(Lowering& lowering) {
  const Permute permute(lowering, rowOf(lowering, 2), lowering.name() == "ds_bpermute_fi_b32", true);
  lowering.emit([permute, addressing = LaneAddressing(lowering)](Wave& wave) {
    LaneMap map;
    addressing.findLanes(wave, map.from);
    permute(wave, map);
  });
  permute.commit(lowering, rowOf(lowering, 0));
}

void lowerForwardPermute(Lowering& lowering) {
  const Slot result = lowering.temporaryRows(1);
  lowering.emit([result, source = rowOf(lowering, 2), addressing = LaneAddressing(lowering)](Wave& wave) {
    u32 to[kMaxLanes];
    addressing.findLanes(wave, to);
    std::fill_n(wave.file + result, kMaxLanes, 0);
    forEachLane(wave.exec(), [&](unsigned lane) { wave.file[result + to[lane]] = wave.file[source + lane]; });
  });
  lowering.emitCopy(rowOf(lowering, 0), {result}, 1);
}

constexpr std::pair<std::string_view, void (*)(Lowering&)> kInstructions[] = {
    {"v_readfirstlane_b32", lowerReadFirstLane},
    {"v_readlane_b32", lowerReadLane},
    {"v_writelane_b32", lowerWriteLane},
    {"v_permlane16_b32", lowerPermlane16},
    {"v_permlanex16_b32", lowerPermlane16},
    {"v_permlane16_var_b32", lowerPermlane16},
    {"v_permlanex16_var_b32", lowerPermlane16},
    {"v_permlane64_b32", lowerPermlane64},
    {"v_permlane16_swap_b32", lowerPermlaneSwap},
    {"v_permlane32_swap_b32", lowerPermlaneSwap},
    {"ds_swizzle_b32", lowerSwizzle},
    {"ds_bpermute_b32", lowerBackwardPermute},
    {"ds_bpermute_fi_b32", lowerBackwardPermute},
    {"ds_permute_b32", lowerForwardPermute},
};

}  // namespace

bool lowerCrossLane(Lowering& lowering) {
  for (const auto& [name, lower] : kInstructions) {
    if (name != lowering.name()) continue;
    if (name.starts_with("v_") && (lowering.setting.mode & kModeGprIndex) != 0) {
      lowering.refuse("GPR indexing of a cross-lane instruction is not modelled");
    }
    lower(lowering);
    return true;
  }
  return false;
}

}  // namespace gcnkit::emu
