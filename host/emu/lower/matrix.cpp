#include <fmt/core.h>

#include "emu/fault.h"
#include "emu/lower/families.h"
#include "emu/lower/float_mode.h"
#include "emu/matrix/multiply.h"
#include "emu/matrix/unpack.h"
#include "isa/matrix_elements.h"

// A matrix instruction unpacks its sources to floats, runs the core, and packs the result. It ignores EXEC
// and the rounding mode.
namespace gcnkit::emu {
namespace {

using isa::Element;
using isa::MatrixUnit;
using namespace isa::matrix;

enum OperandIndex : unsigned { kD, kA, kB, kC, kScaleOfA, kScaleOfB };

// The biased f32 exponents of the least normal numbers.
constexpr unsigned kLeastSingle = 1;
constexpr unsigned kLeastHalf = isa::small_float::kBias + 1 - isa::kF16.bias;

class Matrix {
 public:
  Matrix(Lowering& lowering, const isa::MatrixShape& shape)
      : lowering_(lowering), shape_(shape), product_{.shape = shape} {}

  void lower() {
    readSigns();
    if (shape_.unit == MatrixUnit::Mfma) readBroadcasts();
    product_.a = unpackInput(kA, shape_.a, shape_.extentOfA());
    product_.b = unpackInput(kB, shape_.b, shape_.extentOfB());
    if (shape_.sparse) product_.indices = readIndices();
    if (shape_.scaled) {
      product_.scalesOfA = readScales(kScaleOfA);
      product_.scalesOfB = readScales(kScaleOfB);
    }

    const bool whole = shape_.unit == MatrixUnit::ReplicatedWmma;
    PackedItems d{.extent = shape_.extentOfResult(), .stride = whole ? 32 : bitsOf(shape_.result)};
    if (whole && bitsOf(shape_.result) == 16) {
      d.firstBit = (lowering_.bits("op_sel") >> 2 & 1) * 16;
      lowering_.ignore({"op_sel_hi"});  // the manual has that one bit alone choose the half
    }
    d.registers = registersOf(kD, d);
    const PackedItems c = readAccumulator(d);
    if (shape_.result == Element::I32) {
      accumulateIntegers(c, d);
    } else {
      accumulateFloats(c, d);
    }
  }

 private:
  Slot registersOf(unsigned index, const PackedItems& items) const {
    const isa::Operand& operand = lowering_.operand(index);
    const Slot slot = lowering_.vectorSlot(operand);
    if (operand.count != items.rows()) lowering_.refuse("the size of an operand does not match its format");
    return slot;
  }

  template <auto kFunction>
  void changeRows(Slot first, unsigned rows, unsigned setting = 0) {
    for (unsigned index = 0; index < rows; ++index) {
      const LaneArgument row = LaneArgument{first}.dword(index);
      lowering_.emitLanes<kFunction>(row.slot, kAllLanesSlot, {row, settingOf(setting)});
    }
  }

  // Each mask has a bit for A, B and C.
  void readSigns() {
    if (shape_.result == Element::F64) negateLow_ = negateHigh_ = lowering_.bits("neg");
    if (shape_.unit == MatrixUnit::Mfma) return;
    const u32 low = lowering_.bits("neg_lo");
    const u32 high = lowering_.bits("neg_hi");
    const bool integer = shape_.result == Element::I32;
    const u32 defined = (bitsOf(shape_.a) == 16 ? 0b011 : 0) | (integer || shape_.sparse ? 0 : 0b100);
    if ((low & ~(integer ? 0b011 : defined)) != 0 || (high & ~defined) != 0)
      lowering_.refuse("the manual does not define this neg_lo or neg_hi");
    negateLow_ = low & defined;
    negateHigh_ = high;
  }

  void readBroadcasts() {
    if (shape_.sparse) return;
    if (shape_.result == Element::F64) return lowering_.ignore({"cbsz", "abid"});
    if (lowering_.name().ends_with("f8f6f4")) return lowering_.ignore({"cbsz", "blgp"});
    product_.cbsz = lowering_.number("cbsz");
    product_.abid = lowering_.number("abid");
    product_.blgp = lowering_.number("blgp");
    if (1U << product_.cbsz > shape_.blocks)
      lowering_.refuse(fmt::format("2^cbsz is more than its {} block(s), which is undefined", shape_.blocks));
    if (product_.abid >> product_.cbsz != 0) lowering_.refuse("abid must be less than 2^cbsz");
  }

  Slot unpackInput(unsigned index, Element element, isa::MatrixPlace extent) {
    const unsigned source = index - kA;
    PackedItems items{.extent = extent,
                      .stride = bitsOf(element),
                      .negate = {(negateLow_ >> source & 1) != 0, (negateHigh_ >> source & 1) != 0}};
    items.registers = registersOf(index, items);
    if (shape_.unit == MatrixUnit::ReplicatedWmma) checkReplicated(items, index == kA ? 'A' : 'B');
    const Slot numbers = unpackNumbers(lowering_, items, element);
    if (flushes() || (element == Element::F32 && FloatMode(lowering_, isa::kValueType<f32>).flushesSources))
      changeRows<flushBelow>(numbers, extent.item, element == Element::F16 ? kLeastHalf : kLeastSingle);
    return numbers;
  }

  bool flushes() const {
    return bitsOf(shape_.a) == 16 && lowering_.target.has(Feature::MatrixFlushesDenormals);
  }

  void checkReplicated(const PackedItems& items, char matrix) {
    const auto* message = lowering_.keep(
        fmt::format("every 16 lanes must hold the same copy of matrix {}, and they differ; the emulator uses "
                    "lanes 0 to 15, and a card would mix the copies",
                    matrix));
    emitAs(lowering_, op::Advice{},
           [message, first = items.registers, rows = items.rows(),
            instruction = &lowering_.instruction](Wave& wave) {
             Chunk differences = 0;
             for (const u32* row = wave.file + first; row < wave.file + first + rows * kRow; row += kRow) {
               for (unsigned lane = kChunkLanes; lane < wave.size; lane += kChunkLanes)
                 differences |= loadChunk(row) ^ loadChunk(row + lane);
             }
             if (__builtin_reduce_or(differences) != 0) warn(wave, *instruction, "matrix", *message);
           });
  }

  // The register may hold several sets of indices.
  Slot readIndices() {
    const isa::MatrixPlace extent = shape_.extentOfA();
    const unsigned abid = lowering_.number("abid");
    const unsigned set = (lowering_.number("cbsz") % 4 == 0 ? abid : 0) | lowering_.number("index_key");
    PackedItems items{.extent = extent, .firstBit = set * extent.item * 2 % 32, .stride = 2};
    items.registers = registersOf(kC, items);
    const Slot indices = unpackIndices(lowering_, items);
    emitAs(lowering_, op::Advice{}, [=, instruction = &lowering_.instruction](Wave& wave) {
      ChunkTest disordered = 0;
      for (const u32* row = wave.file + indices; row < wave.file + indices + extent.item * kRow;
           row += 2 * kRow) {
        for (unsigned lane = 0; lane < extent.lane; lane += kChunkLanes)
          disordered |= loadChunk(row + lane) >= loadChunk(row + kRow + lane);
      }
      if (__builtin_reduce_or(disordered) != 0)
        warn(wave, *instruction, "matrix",
             "the first sparse index of each pair must be less than the second");
    });
    return indices;
  }

  Slot readScales(unsigned index) {
    const unsigned source = index - kScaleOfA;
    const unsigned byte =
        (lowering_.bits("op_sel") >> source & 1) | (lowering_.bits("op_sel_hi", ~0U) >> source & 1) << 1;
    PackedItems items{.extent = {shape_.waveSize, 1}, .firstBit = byte * 8, .stride = 8};
    if (const isa::Operand& operand = lowering_.operand(index); operand.kind == isa::OperandKind::Float) {
      const u32 scale = isa::scaleIn(operand.constantBits(kBits32));
      items.registers = lowering_.wholeRows(lowering_.broadcast({.constant = scale << items.firstBit}));
    } else {
      items.registers = registersOf(index, items);
    }
    return unpackScales(lowering_, items);
  }

  // C, in the layout of D, and in rows that are either D's own or apart from them.
  PackedItems readAccumulator(const PackedItems& d) {
    PackedItems c = d;
    if (shape_.sparse) return c;
    c.negate[0] = c.negate[1] = (negateLow_ & 0b100) != 0;
    c.absolute = shape_.unit != MatrixUnit::Mfma && (negateHigh_ & 0b100) != 0;
    const isa::Operand& operand = lowering_.operand(kC);
    if (!operand.isConstant()) {
      c.registers = registersOf(kC, c);
      if (c.registers == d.registers || !operand.overlaps(lowering_.operand(kD))) return c;
      const Slot copy = lowering_.temporaryRows(c.rows());
      lowering_.emitCopy(copy, {std::exchange(c.registers, copy)}, c.rows(), kAllLanesSlot);
      return c;
    }
    const u8 bits = bitsOf(shape_.result);
    u64 value = operand.constantBits(
        {shape_.result == Element::Bf16 ? isa::Number::BFloat : isa::Number::Float, bits});
    if (bits == 16) value = (value & 0xffff) * 0x10001;
    if (bits != 64) value |= value << 32;
    c.registers = lowering_.temporaryRows(c.rows());
    const LaneArgument halves[] = {lowering_.broadcast({.constant = value}),
                                   lowering_.broadcast({.constant = value >> 32})};
    for (unsigned row = 0; row < c.rows(); ++row)
      lowering_.emitCopy(c.registers + row * kRow, halves[row % 2], 1, kAllLanesSlot);
    return c;
  }

  bool saturates() const {
    return lowering_.target.has(Feature::MatrixSaturates) &&
           (lowering_.setting.mode & kModeFp16Overflow) != 0;
  }

  void accumulateIntegers(const PackedItems& c, const PackedItems& d) {
    product_.c = kZeroSlot;
    product_.d = lowering_.temporaryRows(d.rows());
    emitProduct(lowering_, product_);
    const LaneArgument clamp = settingOf(lowering_.flag("clamp") || saturates());
    for (unsigned row = 0; row < d.rows(); ++row) {
      lowering_.emitLanes<addInteger>(
          d.registers + row * kRow, kAllLanesSlot,
          {LaneArgument{product_.d}.dword(row), LaneArgument{c.registers}.dword(row), clamp});
    }
  }

  void accumulateFloats(const PackedItems& c, const PackedItems& d) {
    const bool single = shape_.result == Element::F32;
    product_.c =
        single && !c.absolute && !c.negate[0] ? c.registers : unpackNumbers(lowering_, c, shape_.result);
    product_.d = single ? d.registers : product_.c;
    emitProduct(lowering_, product_);
    if (!single) return packNumbers(lowering_, d, shape_.result, product_.d);
    if (flushes()) changeRows<flushBelow>(d.registers, d.rows(), kLeastSingle);
    if (saturates()) changeRows<saturateInfinity>(d.registers, d.rows());
  }

  Lowering& lowering_;
  const isa::MatrixShape& shape_;
  op::Product product_;
  u32 negateLow_ = 0;
  u32 negateHigh_ = 0;
};

}  // namespace

bool lowerMatrix(Lowering& lowering) {
  const auto shape = isa::findMatrixShape(lowering.instruction, lowering.target, lowering.waveSize());
  if (shape) Matrix(lowering, *shape).lower();
  return shape.has_value();
}

}  // namespace gcnkit::emu
