#include "isa/matrix.h"

#include <llvm/ADT/StringRef.h>

namespace gcnkit::isa {
namespace {

using llvm::StringRef;

struct ElementRow {
  StringRef name;
  unsigned bits;
};
// In the order of Element. Mnemonics spell U8 and U4 as iu8 and iu4, which neg_lo makes signed.
constexpr ElementRow kElements[] = {{"f64", 64}, {"f32", 32}, {"xf32", 32}, {"f16", 16}, {"bf16", 16},
                                    {"fp8", 8},  {"bf8", 8},  {"fp6", 6},   {"bf6", 6},  {"fp4", 4},
                                    {"i32", 32}, {"i8", 8},   {"iu8", 8},   {"i4", 4},   {"iu4", 4}};

// By the value of cbsz or blgp.
constexpr Element kSelectable[] = {Element::Fp8, Element::Bf8, Element::Fp6, Element::Bf6, Element::Fp4};

std::optional<Element> takeElement(StringRef& text) {
  text.consume_front("_");
  for (const ElementRow& row : kElements) {
    if (text.consume_front(row.name)) return static_cast<Element>(&row - kElements);
  }
  return std::nullopt;
}

std::optional<Element> selectedElement(const Instruction& instruction, std::string_view field) {
  const Modifier* modifier = instruction.findModifier(field);
  const std::size_t index = modifier != nullptr ? modifier->number() : 0;
  return index < std::size(kSelectable) ? std::optional(kSelectable[index]) : std::nullopt;
}

Element withSign(Element element, const Instruction& instruction, unsigned source) {
  const Modifier* signs = instruction.findModifier("neg_lo");
  if (signs == nullptr || signs->list().at(source) == 0) return element;
  return element == Element::U8 ? Element::I8 : element == Element::U4 ? Element::I4 : element;
}

constexpr unsigned kMfmaLanes = 64;
constexpr unsigned kWmmaSide = 16;

// Consecutive values of k are dealt to groups of lanes, `run` at a time. The result's lane is the group.
MatrixPlace deal(unsigned k, unsigned run, unsigned groups) {
  return {k / run % groups, k % run + k / (run * groups) * run};
}

// A gfx12 wave64 has the layout of wave32, with the upper half of the registers moved to the upper lanes.
MatrixPlace placeInWmma(const MatrixShape& shape, unsigned across, unsigned along, unsigned length,
                        unsigned run, Element element) {
  const MatrixPlace dealt = deal(along, run, 2);
  const unsigned items = length / 2;
  const bool split = shape.waveSize == 64 && items * bitsOf(element) > 32;
  const MatrixPlace half = split ? deal(dealt.item, items / 2, 2) : MatrixPlace{0, dealt.item};
  return {across + kWmmaSide * (dealt.lane + 2 * half.lane), half.item};
}

MatrixPlace placeInInput(const MatrixShape& shape, Element element, unsigned depth, unsigned block,
                         unsigned across, unsigned k) {
  if (shape.unit == MatrixUnit::ReplicatedWmma) return {across, k};
  if (shape.unit == MatrixUnit::Wmma)
    return placeInWmma(shape, across, k, depth, depth / (bitsOf(element) == 16 ? 4 : 2), element);
  const unsigned groups = kMfmaLanes / (shape.side * shape.blocks);
  const unsigned items = depth / groups;
  // An operand of eight registers is two of four, side by side.
  const MatrixPlace dealt = deal(k, items * bitsOf(element) == 8 * 32 ? items / 2 : items, groups);
  return {across + shape.side * (block + shape.blocks * dealt.lane), dealt.item};
}

}  // namespace

unsigned bitsOf(Element element) { return kElements[static_cast<unsigned>(element)].bits; }

MatrixPlace MatrixShape::placeInA(unsigned block, unsigned row, unsigned k) const {
  return placeInInput(*this, a, storedDepth(), block, row, k);
}

MatrixPlace MatrixShape::placeInB(unsigned block, unsigned k, unsigned column) const {
  return placeInInput(*this, b, depth, block, column, k);
}

MatrixPlace MatrixShape::placeInResult(unsigned block, unsigned row, unsigned column) const {
  if (unit == MatrixUnit::Wmma) return placeInWmma(*this, column, row, side, side / 2, result);
  const unsigned run = unit == MatrixUnit::Mfma && result != Element::F64 ? 4 : 1;
  // Blocks of 4 x 4 lie beside each other in the lanes, and larger ones follow each other in the registers.
  const unsigned beside = side == 4 ? blocks : 1;
  const MatrixPlace dealt = deal(row + block / beside * side, run, waveSize / (side * beside));
  return {column + side * (block % beside + beside * dealt.lane), dealt.item};
}

std::optional<MatrixShape> findMatrixShape(const Instruction& instruction, const Target& target,
                                           unsigned waveSize) {
  MatrixShape shape{.waveSize = waveSize};
  StringRef name = instruction.mnemonic;
  shape.sparse = name.consume_front("v_smfmac_") || name.consume_front("v_swmmac_");
  if (!shape.sparse && !name.consume_front("v_mfma_") && !name.consume_front("v_wmma_")) return std::nullopt;
  shape.scaled = name.consume_front("scale_");

  const std::optional<Element> result = takeElement(name);
  unsigned columns = 0;
  if (!result || !name.consume_front("_") || name.consumeInteger(10, shape.side) ||
      !name.consume_front("x") || name.consumeInteger(10, columns) || !name.consume_front("x") ||
      name.consumeInteger(10, shape.depth)) {
    return std::nullopt;
  }
  // Newer mnemonics name the number of blocks, as in _4b, but it follows from the size of D.
  if (const std::size_t end = name.find("b_"); end != StringRef::npos) name = name.drop_front(end + 1);

  const bool selectable = name == "_f8f6f4";
  const std::optional<Element> a = selectable ? selectedElement(instruction, "cbsz") : takeElement(name);
  const std::optional<Element> b = selectable            ? selectedElement(instruction, "blgp")
                                   : name.ends_with("8") ? takeElement(name)
                                                         : a;
  if (!a || !b) return std::nullopt;
  shape.a = withSign(*a, instruction, 0);
  shape.b = withSign(*b, instruction, 1);
  shape.result = *result;

  if (target.has(Feature::Wmma)) {
    shape.unit = target.generation == Generation::Gfx11 ? MatrixUnit::ReplicatedWmma : MatrixUnit::Wmma;
  } else {
    const unsigned resultBits = instruction.operands.at(0).count * 32 * kMfmaLanes;
    shape.blocks = resultBits / (shape.side * columns * bitsOf(shape.result));
  }
  return shape;
}

}  // namespace gcnkit::isa
