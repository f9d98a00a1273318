#pragma once

#include <array>
#include <bit>

#include "emu/hot/hot_operands.h"

// The lane loop again, for the functions that inner loops are made of. There is a copy for each way that
// sources can be uniform, which reads those straight from their SGPRs or constants. That saves a step for
// each, and costs too much compile time to do for every function.
namespace gcnkit::emu {
namespace hot_loop {

inline constexpr unsigned kHalfLanes = 32;

template <class T>
[[gnu::always_inline]] inline T uniformArgument(const Wave& wave, const HotArgument& from) {
  const u32 low = wave.file[from.low] | from.constants[0];
  if constexpr (sizeof(T) == 8) {
    return isa::fromWords<T>({low, wave.file[from.high] | from.constants[1]});
  } else if constexpr (sizeof(T) == 2) {
    return bitCast<T>(static_cast<u16>(low >> from.high));
  } else {
    return isa::fromWords<T>({low});
  }
}

// Gives a parameter's value in each lane of half a wave64.
template <class T, bool kUniform>
struct Reader {
  Reader(const Wave& wave, const HotArgument& from) : value(uniformArgument<T>(wave, from)) {}
  T operator()(const Wave&, std::size_t, unsigned) const { return value; }
  T value;
};

template <class T>
struct Reader<T, false> {
  Reader(const Wave&, const HotArgument& from) : low(from.low), high(from.high) {}
  [[gnu::always_inline]] T operator()(const Wave& wave, std::size_t first, unsigned lane) const {
    constexpr isa::Role kRole = isa::kParameter<T>.role;
    if constexpr (kRole == isa::Role::Clamp) {
      return {false};
    } else if constexpr (sizeof(T) == 8) {
      return isa::fromWords<T>({(wave.file + low + first)[lane], (wave.file + high + first)[lane]});
    } else {
      return lane_loop::argument<T>(wave, {.slot = low, .shift = static_cast<u8>(high)}, first, lane);
    }
  }
  Slot low, high;
};

// A carry that is the same in every lane, and is then its argument's constant.
template <>
struct Reader<bool, true> {
  Reader(const Wave&, const HotArgument& from) : value(from.constants[0] != 0) {}
  bool operator()(const Wave&, std::size_t, unsigned) const { return value; }
  bool value;
};

template <class Result, class... Parameters, class... Readers>
[[gnu::always_inline]] inline void runHalves(Result (*function)(Parameters...), Wave& wave,
                                             const HotHeader header, bool wide, const Readers... readers) {
  constexpr unsigned kRows = isa::kResult<Result>.result.dwords();
  const auto runHalf = [&](std::size_t first) __attribute__((always_inline)) {
    const u32 lanes = wave.file[header.mask + first / kHalfLanes];
    lane_loop::Results<kRows> results[2];
#pragma unroll
    for (unsigned chunk = 0; chunk < 2; ++chunk) {
#pragma clang loop vectorize_width(kHostLanes) interleave_count(kChunkLanes / kHostLanes) unroll(disable)
      for (unsigned lane = 0; lane < kChunkLanes; ++lane) {
        results[chunk].set(lane, function(readers(wave, first + chunk * kChunkLanes, lane)...));
      }
    }
    const auto write = [&](auto choose) __attribute__((always_inline)) {
#pragma unroll
      for (unsigned part = 0; part < 2 * kRows; ++part) {
        u32* out = wave.file + header.result + first + part / 2 * kRow + part % 2 * kChunkLanes;
        const Chunk value = header.half.place<Result>(loadChunk(results[part % 2].rows[part / 2]), out);
        storeChunk(out, choose(part % 2 * kChunkLanes, value, out));
      }
    };
    if (lanes == ~0U) [[likely]] {
      write([](unsigned, Chunk value, const u32*) { return value; });
    } else {
      write([=](unsigned from, Chunk value, const u32* old) {
        return blend(testsOf(lanes, from), value, old);
      });
    }
    if constexpr (isa::kResult<Result>.writesFlag) {
      const auto flagsOf = [&](unsigned chunk) {
        return lanesOf(bitCast<ChunkTest>(loadChunk(results[chunk].rows[kRows])), chunk * kChunkLanes);
      };
      return (flagsOf(0) | flagsOf(1)) & lanes;
    }
    return u64{0};
  };
  const u64 lowFlags = runHalf(0);
  // A mask is stored whole, since a CPU stalls on reading what was stored in two parts.
  if (wide) {
    const u64 flags = runHalf(kHalfLanes) << kHalfLanes | lowFlags;
    if constexpr (isa::kResult<Result>.writesFlag) wave.write64(header.flag, flags);
  } else if constexpr (isa::kResult<Result>.writesFlag) {
    wave.file[header.flag] = lowFlags;
  }
}

template <unsigned kUniforms, class Result, class... Parameters, std::size_t... kIndices>
[[gnu::always_inline]] inline void run(Result (*function)(Parameters...), std::index_sequence<kIndices...>,
                                       Wave& wave, bool wide, const auto& operands) {
  runHalves(function, wave, operands.header, wide,
            Reader<Parameters, (kUniforms >> kIndices & 1) != 0>(wave, operands.arguments[kIndices])...);
}

template <auto kFunction, unsigned kUniforms, unsigned kCount>
[[gnu::always_inline]] inline void runWave(Wave& wave, bool wide, const HotOperands<kCount>& operands) {
  constexpr isa::Signature kSignature = isa::signatureOf(kFunction);
  constexpr unsigned kCarry = kSignature.writesFlag ? parametersWith(kSignature, isa::Role::Flag) : 0;
  if constexpr (kCarry != 0) {
    // In pointer arithmetic all lanes mostly carry alike. Branching on that lets the CPU go on before the
    // carries are known.
    const auto runWith = [&](bool carry) __attribute__((always_inline)) {
      HotOperands<kCount> known = operands;
      known.arguments[std::countr_zero(kCarry)].constants[0] = carry;
      run<kUniforms | kCarry>(kFunction, std::make_index_sequence<kCount>(), wave, wide, known);
    };
    const u64 carries = wave.mask(operands.arguments[std::countr_zero(kCarry)].low);
    if (carries == 0) return runWith(false);
    if (carries == wave.allLanes) return runWith(true);
  }
  run<kUniforms>(kFunction, std::make_index_sequence<kCount>(), wave, wide, operands);
}

template <auto kFunction, unsigned kUniforms>
[[gnu::flatten]] void hotStep(Wave& wave, const Step* step) {
  using Operands = HotOperands<isa::signatureOf(kFunction).count>;
  forGang(wave,
          [wide = wave.size > kHalfLanes, operands = payloadOf<Operands>(step)](Wave& member)
              __attribute__((always_inline)) { runWave<kFunction, kUniforms>(member, wide, operands); });
  step = stepAfter<Operands>(step);
  [[clang::musttail]] return step->run(wave, step);
}

// Only printed sources can be uniform, and it is rare for all of several to be.
template <auto kFunction, unsigned kUniforms>
constexpr Handler variant() {
  constexpr unsigned kSources = parametersWith(isa::signatureOf(kFunction), isa::Role::Source);
  if constexpr ((kUniforms & ~kSources) == 0 && (kUniforms != kSources || kSources == 1)) {
    return hotStep<kFunction, kUniforms>;
  } else {
    return nullptr;
  }
}

template <auto kFunction, unsigned... kUniforms>
constexpr HotFunction describe(std::integer_sequence<unsigned, kUniforms...>) {
  return {vectorStep<kFunction>, isa::signatureOf(kFunction), {variant<kFunction, kUniforms>()...}};
}

}  // namespace hot_loop

template <auto... kFunctions>
inline constexpr std::array<HotFunction, sizeof...(kFunctions)> kHotFunctions = {
    hot_loop::describe<kFunctions>(std::make_integer_sequence<unsigned, kHotVariants>())...};

}  // namespace gcnkit::emu
