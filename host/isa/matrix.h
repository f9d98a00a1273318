#pragma once

#include <optional>

#include "isa/instruction.h"
#include "target/target.h"

// What a matrix instruction multiplies, and where each element lies in the wave's registers.
namespace gcnkit::isa {

enum class Element : u8 { F64, F32, Xf32, F16, Bf16, Fp8, Bf8, Fp6, Bf6, Fp4, I32, I8, U8, I4, U4 };

unsigned bitsOf(Element element);

enum class MatrixUnit : u8 {
  Mfma,
  ReplicatedWmma,  // gfx11: every 16 lanes hold all of A and B
  Wmma,
};

// An operand's registers hold a list of items for each lane, packed from the lowest bit.
struct MatrixPlace {
  unsigned lane;
  unsigned item;

  bool operator==(const MatrixPlace&) const = default;
};

// For each block, D = A * B + C, where A is side x depth and B is depth x side.
struct MatrixShape {
  MatrixUnit unit = MatrixUnit::Mfma;
  unsigned waveSize = 64;
  unsigned side = 0;
  unsigned depth = 0;
  unsigned blocks = 1;
  Element a = Element::F32;
  Element b = Element::F32;
  Element result = Element::F32;
  // A stores two of every four columns, and each of its items has a 2-bit index in the third source. C is D.
  bool sparse = false;
  // Two more sources hold an exponent for every kScaledDepth elements of a row of A and a column of B.
  bool scaled = false;

  static constexpr unsigned kScaledDepth = 32;

  unsigned storedDepth() const { return sparse ? depth / 2 : depth; }
  // `k` counts the stored columns.
  MatrixPlace placeInA(unsigned block, unsigned row, unsigned k) const;
  MatrixPlace placeInB(unsigned block, unsigned k, unsigned column) const;
  // Of C and D. A ReplicatedWmma gives each item a whole register, of which op_sel picks a half.
  MatrixPlace placeInResult(unsigned block, unsigned row, unsigned column) const;
  unsigned laneOfScale(unsigned rowOrColumn, unsigned k) const {
    return rowOrColumn + k / kScaledDepth * side;
  }

  // How many lanes, from the first, hold distinct elements, and how many items each has.
  MatrixPlace extentOfA() const { return after(placeInA(blocks - 1, side - 1, storedDepth() - 1)); }
  MatrixPlace extentOfB() const { return after(placeInB(blocks - 1, depth - 1, side - 1)); }
  MatrixPlace extentOfResult() const { return after(placeInResult(blocks - 1, side - 1, side - 1)); }

 private:
  static MatrixPlace after(MatrixPlace last) { return {last.lane + 1, last.item + 1}; }
};

// From the mnemonic, and from the modifiers that choose formats: cbsz and blgp for f8f6f4, and neg_lo for iu8
// and iu4. Nothing, if it is not a matrix multiplication or names no format.
std::optional<MatrixShape> findMatrixShape(const Instruction& instruction, const Target& target,
                                           unsigned waveSize);

// cbsz and abid: each run of 2^cbsz blocks takes A from its block number abid.
constexpr unsigned broadcastBlock(unsigned block, unsigned cbsz, unsigned abid) {
  return (block >> cbsz << cbsz) + abid;
}

// blgp: the lane that supplies B in place of this one.
constexpr unsigned permuteLaneOfB(unsigned lane, unsigned blgp) {
  constexpr unsigned kGroup = 16;
  if (blgp == 0) return lane;
  if (blgp < 3) return lane % (2 * kGroup) + (blgp - 1) * 2 * kGroup;
  if (blgp == 3) return (lane + kGroup) % (4 * kGroup);
  return lane % kGroup + (blgp - 4) * kGroup;
}

}  // namespace gcnkit::isa
