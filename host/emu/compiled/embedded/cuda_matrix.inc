#pragma once

#include "emu/compiled/embedded/cuda_wave.inc"
#include "isa/float_format.h"

// The multiply-accumulate core. A wave lays its unpacked rows out in shared memory, after LDS, and tables
// made from the instruction's layout say where each factor is. Sums are made in the interpreter's order.
namespace gcnkit::compiled {

template <class Number>
__forceinline__ Number* staged() {
  return reinterpret_cast<Number*>(lds + launch.ldsBytes / 16 * 16 + 16 + threadIdx.x / 32 * kStagedBytes);
}

// One dword of a transposed load. `sources` has the first staged bit of each part of each dword.
template <unsigned kBits>
__noinline__ u32 gatherBits(const u16* sources, unsigned dword) {
  u32 result = 0;
#pragma unroll
  for (unsigned bit = 0; bit < 32; bit += kBits) {
    const unsigned source = __ldg(sources + (32 * dword + bit) / kBits);
    result |= isa::lowBits(staged<u32>()[source / 32] >> source % 32, kBits) << bit;
  }
  return result;
}

struct Product {
  unsigned side;
  unsigned depth;
  unsigned scaledDepth;  // 0 if it is not scaled
  // Among the staged numbers; 0 for none.
  unsigned indices;
  unsigned scalesOfA;
  unsigned scalesOfB;
};

// Up to four items of a lane's result, which share a block and a column.
struct alignas(8) Outputs {
  u8 block;
  u8 column;
  u8 rows[4];
};

// `ofA` has the place of the first row's factor for each block and k, and `ofB` the place for each column
// too.
template <class Number, Product kProduct, unsigned kDwords>
__noinline__ Words<kDwords> multiply(const Outputs* table, const u16* ofA, const u16* ofB, Words<kDwords> c) {
  constexpr unsigned kCount = kDwords * 4 / sizeof(Number);
  constexpr unsigned kPart = kProduct.scaledDepth != 0 ? kProduct.scaledDepth : kProduct.depth;
  struct Sums {
    Number at[kCount];
  };
  const Number* const numbers = staged<Number>();
  const Outputs outputs = *table;
  ofA += outputs.block * kProduct.depth;
  ofB += outputs.block * kProduct.depth * kProduct.side + outputs.column;

  Sums sums = bitCast<Sums>(c);
  for (unsigned first = 0; first < kProduct.depth; first += kPart) {
    Sums part = kProduct.scaledDepth != 0 ? Sums{} : sums;
#pragma unroll 8
    for (unsigned k = first; k < first + kPart; ++k) {
#pragma unroll
      for (unsigned item = 0; item < kCount; ++item) {
        const unsigned a = __ldg(ofA + k) + outputs.rows[item];
        const unsigned index = kProduct.indices != 0 ? staged<u32>()[kProduct.indices + a] : 0;
        part.at[item] =
            isa::fp::fused(numbers[a], numbers[__ldg(ofB + k * kProduct.side) + index], part.at[item]);
      }
    }
    if constexpr (kProduct.scaledDepth == 0) return bitCast<Words<kDwords>>(part);
    const Number* const scales = numbers + first / kPart * kProduct.side;
#pragma unroll
    for (unsigned item = 0; item < kCount; ++item) {
      const f64 scale =
          f64{scales[kProduct.scalesOfB + outputs.column]} * scales[kProduct.scalesOfA + outputs.rows[item]];
      sums.at[item] = part.at[item] * scale + sums.at[item];
    }
  }
  return bitCast<Words<kDwords>>(sums);
}

}  // namespace gcnkit::compiled
