#pragma once

#include <utility>

#include "emu/lanes.h"
#include "emu/step.h"
#include "isa/lane_values.h"

// The lane loop: the one place where a function of one lane becomes an operation on a wave.
namespace gcnkit::emu {

// Where one argument of a lane function comes from: rows of lanes, a lane mask, or a setting.
struct LaneArgument {
  Slot slot = 0;            // a setting's value, for a setting
  u8 stride = kChunkLanes;  // from one chunk to the next; 0 where one chunk serves all lanes
  i8 gap = 1;               // in rows, from one dword of the value to the next
  u8 shift = 0;             // of a 16-bit value in its dword

  bool uniform() const { return stride == 0; }
  LaneArgument dword(unsigned index) const { return {static_cast<Slot>(slot + index * gap * kRow), stride}; }
};

// Where a 16-bit result goes in its register.
struct HalfPlacement {
  u8 shift = 0;
  bool keepsOther = false;

  template <class Result>
  [[gnu::always_inline]] Chunk place(Chunk value, const u32* old) const {
    if constexpr (isa::kResult<Result>.result.isHalf()) {
      return value << shift | (loadChunk(old) & (keepsOther ? 0xffff0000 >> shift : 0));
    }
    return value;
  }
};

struct LaneOperands {
  Slot result = 0;
  Slot flag = kDiscardSlot;
  Slot mask = isa::kExec;  // the lanes that are written
  u16 resultRows = 0;
  HalfPlacement half;
  LaneArgument arguments[isa::kMaxParameters];
};

// Copies the result from kPartialRows to each wave's partialLanes, unless those are all, and goes on.
void finishPartialStep(Wave& wave, const Step* step);

namespace lane_loop {

template <class T>
[[gnu::always_inline]] inline T argument(const Wave& wave, LaneArgument from, unsigned first, unsigned lane) {
  using isa::Role;
  constexpr Role kRole = isa::kParameter<T>.role;
  if constexpr (kRole == Role::Source || kRole == Role::Old) {
    const u32* row = wave.file + from.slot + std::size_t{first / kChunkLanes} * from.stride + lane;
    if constexpr (sizeof(T) == 2) {
      return bitCast<T>(static_cast<u16>(*row >> from.shift));
    } else {
      isa::Words<sizeof(T) / 4> words;
      for (int word = 0; word < int{sizeof(T) / 4}; ++word) words.at[word] = row[word * from.gap * kRow];
      return isa::fromWords<T>(words);
    }
  } else if constexpr (kRole == Role::Flag || kRole == Role::Vcc) {
    return T{(wave.file[from.slot + first / 32] >> first % 32 & 1U << lane) != 0};
  } else if constexpr (kRole == Role::Lane) {
    return {first + lane};
  } else if constexpr (kRole == Role::Clamp) {
    return {from.slot != 0};
  } else {
    return {from.slot};
  }
}

// One chunk of results. They gather here first, so that a destination may also be a source.
template <unsigned kRows>
struct Results {
  u32 rows[kRows + 1][kChunkLanes];  // the last holds the flags

  void set(unsigned lane, bool flag) { rows[kRows][lane] = flag ? ~0U : 0; }

  template <class T>
  void set(unsigned lane, isa::Flagged<T> result) {
    set(lane, result.value);
    set(lane, result.flag);
  }

  template <class T>
  [[gnu::always_inline]] void set(unsigned lane, T value) {
    const isa::Words<kRows> words = isa::toWords(value);
    for (unsigned row = 0; row < kRows; ++row) rows[row][lane] = words.at[row];
  }
};

template <class Result, class... Parameters, std::size_t... kIndices>
[[gnu::always_inline]] inline u64 run(Result (*function)(Parameters...), std::index_sequence<kIndices...>,
                                      const Wave& wave, const LaneOperands& operands, u32* out) {
  constexpr unsigned kRows = isa::kResult<Result>.result.dwords();
  const LaneArgument from[] = {operands.arguments[kIndices]...};
  const unsigned size = wave.size;
  const HalfPlacement half = operands.half;
  const u32* old = wave.file + operands.result;
  u64 flags = 0;
  unsigned first = 0;
#pragma clang loop unroll(disable)
  do {
    Results<kRows> results;
#pragma clang loop vectorize_width(kHostLanes) interleave_count(kChunkLanes / kHostLanes) unroll(disable)
    for (unsigned lane = 0; lane < kChunkLanes; ++lane) {
      results.set(lane, function(argument<Parameters>(wave, from[kIndices], first, lane)...));
    }
    for (unsigned row = 0; row < kRows; ++row)
      storeChunk(out + row * kRow + first, half.place<Result>(loadChunk(results.rows[row]), old + first));
    if constexpr (isa::kResult<Result>.writesFlag) {
      flags |= lanesOf(bitCast<ChunkTest>(loadChunk(results.rows[kRows])), first);
    }
  } while ((first += kChunkLanes) < size);
  return flags;
}

}  // namespace lane_loop

// Runs a function of one lane. Every lane is computed, so the function must be safe on any bits.
template <auto kFunction>
[[gnu::flatten]] void vectorStep(Wave& wave, const Step* step) {
  constexpr isa::Signature kSignature = isa::signatureOf(kFunction);
  const auto& operands = payloadOf<LaneOperands>(step);
  bool anyPartial = false;
  forGang(wave, [&](Wave& member) __attribute__((always_inline)) {
    const u64 lanes = member.partialLanes = member.mask(operands.mask);
    const bool partial = kSignature.result.bits != 0 && lanes != member.allLanes;
    u32* out = member.file + (partial ? kPartialRows : operands.result);
    const u64 flags =
        lane_loop::run(kFunction, std::make_index_sequence<kSignature.count>(), member, operands, out);
    if constexpr (kSignature.writesFlag) member.writeMask(operands.flag, flags & lanes);
    anyPartial |= partial;
  });
  if (anyPartial) [[clang::musttail]]
    return finishPartialStep(wave, step);
  step = stepAfter<LaneOperands>(step);
  [[clang::musttail]] return step->run(wave, step);
}

}  // namespace gcnkit::emu
