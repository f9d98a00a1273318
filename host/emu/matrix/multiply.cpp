#include "emu/matrix/multiply.h"

#include <vector>

namespace gcnkit::emu {
namespace {

using isa::MatrixShape;

// A tile of sums stays in the host's registers for all of k. On AVX2 it is eight vectors, which is enough to
// hide the latency of FMA.
constexpr unsigned kTileRows = 4;

// For one k: where A's first row is, and B's part of the tile.
struct Term {
  Slot a;
  Slot b;
};

struct Tile {
  u16 firstTerm;
  u16 row;  // in slots, from A's first
  u16 column;
  Slot c[kTileRows];
  Slot d[kTileRows];
};

struct Plan {
  op::Product product;
  std::vector<Term> terms;
  std::vector<Tile> tiles;
};

template <class T>
T load(const u32* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

enum class Kind { Dense, Sparse, Scaled };

template <class Number, unsigned kColumns, Kind kKind>
struct Core {
  using Row = Number __attribute__((ext_vector_type(kColumns)));
  using Sums = Row[kTileRows];
  static constexpr unsigned kSlots = sizeof(Number) / sizeof(u32);

  [[gnu::always_inline]] static void addTerms(Sums& sums, const u32* file, const Tile& tile,
                                              std::span<const Term> terms, int toIndices) {
    const u32* rows = file + tile.row;
#pragma clang loop unroll(disable)
    for (const Term& term : terms) {
#pragma unroll
      for (unsigned row = 0; row < kTileRows; ++row) {
        const u32* a = rows + term.a + row * kSlots;
        const u32* b = file + term.b + (kKind == Kind::Sparse ? a[toIndices] : 0);
        sums[row] = __builtin_elementwise_fma(static_cast<Row>(load<Number>(a)), load<Row>(b), sums[row]);
      }
    }
  }

  // The scales apply to each part's sum, in f64, so that a large one and a small one cancel.
  [[gnu::always_inline]] static void addScaledTerms(Sums& sums, const u32* file, const Tile& tile,
                                                    std::span<const Term> terms, const Plan& plan) {
    using Wide = f64 __attribute__((ext_vector_type(kColumns)));
    for (unsigned k = 0; k < terms.size(); k += MatrixShape::kScaledDepth) {
      Sums part = {};
      addTerms(part, file, tile, terms.subspan(k, MatrixShape::kScaledDepth), 0);
      const u32* ofRows = file + plan.product.scalesOfA + plan.product.shape.laneOfScale(tile.row, k);
      const u32* ofColumns = file + plan.product.scalesOfB + plan.product.shape.laneOfScale(tile.column, k);
      for (unsigned row = 0; row < kTileRows; ++row) {
        const Wide scale = __builtin_convertvector(load<Row>(ofColumns), Wide) * f64{load<f32>(ofRows + row)};
        const Wide sum =
            __builtin_convertvector(part[row], Wide) * scale + __builtin_convertvector(sums[row], Wide);
        sums[row] = __builtin_convertvector(sum, Row);
      }
    }
  }

  static void run(u32* file, const Plan& plan) {
    const Term* allTerms = plan.terms.data();
    const unsigned depth = plan.product.shape.storedDepth();
    const int toIndices = plan.product.indices - plan.product.a;
    for (const Tile& tile : plan.tiles) {
      Sums sums;
#pragma unroll
      for (unsigned row = 0; row < kTileRows; ++row) sums[row] = load<Row>(file + tile.c[row]);
      const std::span terms(allTerms + tile.firstTerm, depth);
      if constexpr (kKind == Kind::Scaled) {
        addScaledTerms(sums, file, tile, terms, plan);
      } else {
        addTerms(sums, file, tile, terms, toIndices);
      }
#pragma unroll
      for (unsigned row = 0; row < kTileRows; ++row) std::memcpy(file + tile.d[row], &sums[row], sizeof(Row));
    }
  }
};

// `slots` is the size of one number. blgp moves whole groups of 16 lanes, so a tile's columns stay together.
Plan planTiles(const op::Product& product, unsigned columns, unsigned slots) {
  const MatrixShape& shape = product.shape;
  const auto slotOf = [&](Slot first, isa::MatrixPlace place) {
    return static_cast<Slot>(first + (place.item * kRow + place.lane) * slots);
  };
  Plan plan{.product = product};
  for (unsigned block = 0; block < shape.blocks; ++block) {
    for (unsigned column = 0; column < shape.side; column += columns) {
      const u16 firstTerm = plan.terms.size();
      for (unsigned k = 0; k < shape.storedDepth(); ++k) {
        plan.terms.push_back({slotOf(product.a, placeOfFactorA(product, block, k)),
                              slotOf(product.b, placeOfFactorB(product, block, k, column))});
      }
      for (unsigned top = 0; top < shape.side; top += kTileRows) {
        Tile tile{
            .firstTerm = firstTerm, .row = static_cast<u16>(top * slots), .column = static_cast<u16>(column)};
        for (unsigned row = 0; row < kTileRows; ++row) {
          const isa::MatrixPlace place = shape.placeInResult(block, top + row, column);
          tile.c[row] = product.c == kZeroSlot ? kZeroSlot : slotOf(product.c, place);
          tile.d[row] = slotOf(product.d, place);
        }
        plan.tiles.push_back(tile);
      }
    }
  }
  return plan;
}

template <class Number, unsigned kColumns, Kind kKind = Kind::Dense>
void emitCore(Lowering& lowering, const op::Product& product) {
  using Chosen = Core<Number, kColumns, kKind>;
  const Plan* plan = lowering.keep(planTiles(product, kColumns, Chosen::kSlots));
  emitAs(lowering, product, [=](Wave& wave) { Chosen::run(wave.file, *plan); });
}

}  // namespace

isa::MatrixPlace placeOfFactorA(const op::Product& product, unsigned block, unsigned k) {
  return product.shape.placeInA(isa::broadcastBlock(block, product.cbsz, product.abid), 0, k);
}

isa::MatrixPlace placeOfFactorB(const op::Product& product, unsigned block, unsigned k, unsigned column) {
  const isa::MatrixPlace place = product.shape.placeInB(block, product.shape.sparse ? k / 2 * 4 : k, column);
  return {isa::permuteLaneOfB(place.lane, product.blgp), place.item};
}

void emitProduct(Lowering& lowering, const op::Product& product) {
  const MatrixShape& shape = product.shape;
  const bool tiny = shape.side == 4;
  const auto emit = shape.result == isa::Element::F64 ? (tiny ? emitCore<f64, 4> : emitCore<f64, 8>)
                    : tiny                            ? emitCore<f32, 4>
                    : shape.sparse                    ? emitCore<f32, 16, Kind::Sparse>
                    : shape.scaled                    ? emitCore<f32, 16, Kind::Scaled>
                                                      : emitCore<f32, 16>;
  emit(lowering, product);
}

}  // namespace gcnkit::emu
