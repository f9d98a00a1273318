#pragma once

#include "isa/bits.h"

// What each atomic operation leaves in memory. Freestanding, like the definitions of other instructions.
namespace gcnkit::isa {

enum class AtomicOperation : u8 {
  Swap,
  CompareSwap,
  ConditionalSwap,
  Add,
  Subtract,
  ReverseSubtract,
  ClampedSubtract,
  ConditionalSubtract,
  Wrap,
  Increment,
  Decrement,
  Min,
  Max,
  SignedMin,
  SignedMax,
  And,
  Or,
  Xor,
  MaskOr,
  FloatAdd,
  FloatMin,
  FloatMax,
  FloatMinNumber,
  FloatMaxNumber,
  FloatCompareSwap,
  PackedHalfAdd,
  PackedBfloatAdd,
};
inline constexpr unsigned kAtomicOperations = static_cast<unsigned>(AtomicOperation::PackedBfloatAdd) + 1;

// Which denormals a float atomic takes as zero.
struct Flushing {
  bool inputs = false;
  bool result = false;
};

namespace atomics {

// A binary float as its bits.
template <class Bits, u32 kFractionBits>
struct Float {
  static constexpr Bits kSign = Bits{1} << (kBitsOf<Bits> - 1);
  static constexpr Bits kQuiet = Bits{1} << (kFractionBits - 1);
  static constexpr Bits kInfinity = kSign - 2 * kQuiet;

  static constexpr bool isNan(Bits a) { return (a & (kSign - 1)) > kInfinity; }
  static constexpr bool isSignalling(Bits a) { return isNan(a) && (a & kQuiet) == 0; }
  static constexpr Bits flushed(Bits a, bool flush) { return flush && (a & kInfinity) == 0 ? a & kSign : a; }
  // Rises with the value, and puts -0 below +0.
  static constexpr Bits rank(Bits a) { return (a & kSign) != 0 ? ~a : a | kSign; }

  static constexpr Bits sum(Bits a, Bits b) {
    if constexpr (sizeof(Bits) == 8) {
      return bitCast<u64>(bitCast<f64>(a) + bitCast<f64>(b));
    } else if constexpr (sizeof(Bits) == 4) {
      return bitCast<u32>(bitCast<f32>(a) + bitCast<f32>(b));
    } else if constexpr (kFractionBits == 10) {
      return bitCast<u16>(static_cast<f16>(bitCast<f16>(a) + bitCast<f16>(b)));
    } else {
      // f32 has over twice the precision of bf16, so rounding twice does no harm.
      const u32 wide = Float<u32, 23>::sum(u32{a} << 16, u32{b} << 16);
      return (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
    }
  }

  static constexpr Bits add(Bits a, Bits b, Flushing flush) {
    if (isNan(a) || isNan(b)) return (isNan(a) ? a : b) | kQuiet;
    const Bits result = sum(flushed(a, flush.inputs), flushed(b, flush.inputs));
    return isNan(result) ? kSign | kInfinity | kQuiet : flushed(result, flush.result);
  }

  static constexpr Bits pick(Bits old, Bits data, bool larger, Flushing flush) {
    if (isNan(old) || isNan(data)) return isNan(data) ? old : data;
    const Bits oldRank = rank(flushed(old, flush.inputs));
    const Bits dataRank = rank(flushed(data, flush.inputs));
    return (larger ? dataRank > oldRank : dataRank < oldRank) ? data : old;
  }

  // Before gfx12 a signalling NaN wins, and denormals are flushed only to be compared.
  static constexpr Bits extreme(Bits old, Bits data, bool larger, Flushing flush) {
    if (isSignalling(old) || isSignalling(data)) return (isSignalling(old) ? old : data) | kQuiet;
    return pick(old, data, larger, flush);
  }

  static constexpr Bits extremeNumber(Bits old, Bits data, bool larger, Flushing flush) {
    if (isNan(old) && isNan(data)) return data | kQuiet;
    return flushed(pick(old, data, larger, flush), flush.inputs);
  }

  static constexpr Bits compareSwap(Bits old, Bits data, Bits expected, Flushing flush) {
    const Bits a = flushed(old, flush.inputs);
    const Bits b = flushed(expected, flush.inputs);
    const bool same = (a == b && !isNan(a)) || ((a | b) & (kSign - 1)) == 0;
    return same ? flushed(data, flush.inputs) : a;
  }
};

template <class Half>
constexpr u32 addHalves(u32 old, u32 data, Flushing flush) {
  return Half::add(old, data, flush) | u32{Half::add(old >> 16, data >> 16, flush)} << 16;
}

// The top bit of the data says whether the rest is stored.
constexpr u32 swapIfMarked(u32 old, u32 data) { return data >> 31 != 0 ? data & 0x7fffffff : old; }

}  // namespace atomics

// T is u32 or u64. `second` is the expected value of a compare-and-swap, and otherwise the second data
// operand.
template <class T>
constexpr T applyAtomic(AtomicOperation operation, T old, T data, T second, Flushing flush) {
  using enum AtomicOperation;
  using Real = atomics::Float<T, sizeof(T) == 4 ? 23 : 52>;
  constexpr T kSign = Real::kSign;
  switch (operation) {
    case Swap: return data;
    case CompareSwap: return old == second ? data : old;
    case ConditionalSwap:
      return atomics::swapIfMarked(old, data) | u64{atomics::swapIfMarked(u64{old} >> 32, u64{data} >> 32)}
                                                    << 32;
    case Add: return old + data;
    case Subtract: return old - data;
    case ReverseSubtract: return data - old;
    case ClampedSubtract: return old >= data ? old - data : 0;
    case ConditionalSubtract: return old >= data ? old - data : old;
    case Wrap: return old >= data ? old - data : old + second;
    case Increment: return old >= data ? 0 : old + 1;
    case Decrement: return old == 0 || old > data ? data : old - 1;
    case Min: return minimum(old, data);
    case Max: return maximum(old, data);
    case SignedMin: return minimum(old ^ kSign, data ^ kSign) ^ kSign;
    case SignedMax: return maximum(old ^ kSign, data ^ kSign) ^ kSign;
    case And: return old & data;
    case Or: return old | data;
    case Xor: return old ^ data;
    case MaskOr: return (old & ~data) | second;
    case FloatAdd: return Real::add(old, data, flush);
    case FloatMin: return Real::extreme(old, data, false, flush);
    case FloatMax: return Real::extreme(old, data, true, flush);
    case FloatMinNumber: return Real::extremeNumber(old, data, false, flush);
    case FloatMaxNumber: return Real::extremeNumber(old, data, true, flush);
    case FloatCompareSwap: return Real::compareSwap(old, data, second, flush);
    case PackedHalfAdd: return atomics::addHalves<atomics::Float<u16, 10>>(old, data, flush);
    case PackedBfloatAdd: return atomics::addHalves<atomics::Float<u16, 7>>(old, data, flush);
  }
  return old;
}

}  // namespace gcnkit::isa
