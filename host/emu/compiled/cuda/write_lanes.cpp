#include <fmt/format.h>

#include "emu/compiled/cuda/writer.h"
#include "emu/matrix/multiply.h"

// The operations that cross lanes or choose registers.
namespace gcnkit::emu {
namespace {

constexpr unsigned kOutputsAtOnce = 4;

std::string maskLiteral(u64 lanes) {
  return fmt::format("Mask{{{:#x}, {:#x}}}", static_cast<u32>(lanes), lanes >> 32);
}

std::string assignIf(std::string_view test, std::string_view to, std::string_view value) {
  return fmt::format("{1} = choose({0}, {2}, {1});\n", test, to, value);
}

// The entries of a table of compiled::Outputs, by group of items and then by lane.
std::string outputsOf(const isa::MatrixShape& shape) {
  struct Outputs {
    unsigned block = 0;
    unsigned column = 0;
    unsigned rows[kOutputsAtOnce] = {};
  };
  std::vector<Outputs> outputs((shape.extentOfResult().item + kOutputsAtOnce - 1) / kOutputsAtOnce * kRow);
  for (unsigned index = 0; index < shape.blocks * shape.side * shape.side; ++index) {
    const unsigned block = index / shape.side / shape.side;
    const unsigned row = index / shape.side % shape.side;
    const unsigned column = index % shape.side;
    const isa::MatrixPlace place = shape.placeInResult(block, row, column);
    Outputs& entry = outputs[place.item / kOutputsAtOnce * kRow + place.lane];
    entry.block = block;
    entry.column = column;
    entry.rows[place.item % kOutputsAtOnce] = row;
  }
  std::string text;
  for (const Outputs& entry : outputs)
    text += fmt::format("{{{},{},{{{}}}}},", entry.block, entry.column, fmt::join(entry.rows, ","));
  return text;
}

// For each `unit` bits of each lane's result, where they start among the loaded rows. The interpreter's own
// transposer is asked: it moves each bit's number, one digit at a time.
std::string sourcesOf(const op::Transpose& transpose, unsigned unit) {
  constexpr unsigned kDwords = 4 * kRow;
  std::vector<unsigned> sources(transpose.resultRows * kRow * 32 / unit);
  for (unsigned digit = 0; 1U << digit < kDwords * 32; ++digit) {
    std::array<u32, kDwords> from{};
    std::array<u32, kDwords> to{};
    for (unsigned bit = 0; bit < kDwords * 32; ++bit) from[bit / 32] |= (bit >> digit & 1) << bit % 32;
    transpose.transposer(to.data(), from.data());
    for (unsigned part = 0; part < sources.size(); ++part)
      sources[part] |= (to[part * unit / 32] >> part * unit % 32 & 1) << digit;
  }
  return fmt::to_string(fmt::join(sources, ","));
}

}  // namespace

std::string CudaWriter::text(const op::ReadLane& read) {
  const std::string lane =
      read.lane ? scalarDword(*read.lane) : fmt::format("firstLane({})", maskAt(isa::kExec));
  return fmt::format("s[{}] = readLane({}, {});\n", read.result, row(read.source), lane);
}

std::string CudaWriter::text(const op::WriteLane& write) {
  return eachLane(assignIf(fmt::format("laneOf(i) == {} % kWaveSize", scalarDword(write.lane)),
                           rowToWrite(write.result), scalarDword(write.value)));
}

std::string CudaWriter::text(const op::Gather& gather) {
  const unsigned lanes = translation_.waveSize();
  const std::string from =
      gather.map == nullptr
          ? rowToRead(gather.sourceLanes)
          : table("u8", fmt::to_string(fmt::join(gather.map->from, gather.map->from + lanes, ","))) +
                "[laneOf(i)]";
  const std::string exec = maskAt(isa::kExec);
  const std::string body = fmt::format(
      "const u32 from = {};\nconst u32 value = readLane({}, from);\nconst bool valid = has({}, i) & ({} | {} "
      ">> from & 1);\n"
      "{} = valid ? value : 0;\nwritten.set(i, (valid | has({}, i)) & has({}, i) & has({}, i));\n",
      from, row(gather.rows.source), maskLiteral(gather.map != nullptr ? gather.map->inRange : ~u64{0}),
      gather.rows.readsInactive, scalarPair({.slot = isa::kExec}), rowToWrite(gather.rows.result),
      maskLiteral(gather.writtenAnyway), maskLiteral(gather.enabled), exec);
  std::string text = "{\nFlags written;\n" + eachLane(body);
  for (unsigned half = 0; half < lanes / 32; ++half)
    text += fmt::format("s[{}] = written.half({});\n", gather.mask + half, half);
  return text + "}\n";
}

std::string CudaWriter::text(const op::Scatter& scatter) {
  return fmt::format("scatter({}, {}, {}, {});\n", row(scatter.result), row(scatter.source),
                     row(scatter.targetLanes), maskAt(isa::kExec));
}

// Calls `use` with a test of the index and a slot, for each register that the index can name. A switch would
// take NVIDIA's compiler quadratic time.
std::string CudaWriter::eachIndexed(const op::Indexed& registers, Slot stride,
                                    const std::function<std::string(std::string_view, Slot)>& use) {
  source().include("isa/parts.h");
  const isa::RegisterIndex index = registers.index;
  std::string text = fmt::format("{{\nconst u32 index = isa::RegisterIndex{{{:#x}, {}, {:#x}}}.in(s[{}]);\n",
                                 index.mask, index.shift, index.enable, isa::kM0);
  for (unsigned value = 0; value <= (index.mask == 0 ? 0 : registers.largest); ++value)
    text += use(fmt::format("index == {}", value), registers.base + value * stride);
  return text + "}\n";
}

// An index that is out of range reads register 0, and writes nothing.
std::string CudaWriter::text(const op::IndexedRows& move) {
  const auto copy = [&](std::string_view test, Slot indexed) {
    std::string text;
    for (unsigned row = 0; row < move.count * kRow; row += kRow) {
      const std::string own = rowToRead(move.rows + row);
      const std::string other = rowToRead(indexed + row);
      text += move.writtenLanes ? assignIf(fmt::format("{} & active", test), other, own)
                                : assignIf(test, own, other);
    }
    return text;
  };
  const std::string start = move.writtenLanes
                                ? fmt::format("const bool active = has({}, i);\n", maskAt(*move.writtenLanes))
                                : copy("true", kVgprRows);
  return eachLane(start + eachIndexed(move.registers, kRow, copy));
}

std::string CudaWriter::text(const op::IndexedScalars& move) {
  const auto copy = [&](bool reads) {
    return [=](std::string_view test, Slot indexed) {
      std::string text;
      for (unsigned dword = 0; dword < move.count; ++dword) {
        const std::string own = fmt::format("value{}", dword);
        const std::string other = fmt::format("s[{}]", indexed + dword);
        text += reads ? assignIf(test, own, other) : assignIf(test, other, own);
      }
      return text;
    };
  };
  return fmt::format("{{\nu32 value0 = s[0], value1 = s[1];\n{}{}}}\n", eachIndexed(move.from, 1, copy(true)),
                     eachIndexed(move.to, 1, copy(false)));
}

std::string CudaWriter::text(const op::WholeWave& whole) {
  return fmt::format(
      "if (!isFull({0}) && !isEmpty({0})) {1}{2}", maskAt(isa::kExec), stop("Error"),
      assignScalars(whole.mask, 2, fmt::format("{} & {:#x}", scalarPair({.slot = isa::kExec}), whole.kept)));
}

std::string CudaWriter::text(const op::Transpose& transpose) {
  source().include("emu/compiled/embedded/cuda_matrix.inc");
  result_.stagedBytes = std::max<unsigned>(result_.stagedBytes, transpose.loadedRows * kRow * sizeof(u32));
  const unsigned unit = transpose.elementBits & -transpose.elementBits;
  const std::string sources = table("u16", sourcesOf(transpose, unit));
  std::string staging;
  std::string gathering;
  for (unsigned row = 0; row < transpose.loadedRows * kRow; row += kRow)
    staging += fmt::format("staged<u32>()[{} + laneOf(i)] = {};\n", row, rowToRead(transpose.loaded + row));
  for (unsigned row = 0; row < transpose.resultRows * kRow; row += kRow)
    gathering += fmt::format("{} = gatherBits<{}>({}, {} + laneOf(i));\n", rowToWrite(transpose.result + row),
                             unit, sources, row);
  return fmt::format("if (!isEmpty({})) {{\n__syncwarp();\n{}__syncwarp();\n{}}}\n", maskAt(isa::kExec),
                     eachLane(staging), eachLane(gathering));
}

std::string CudaWriter::text(const op::Unpack& unpack) {
  source().include("isa/matrix_elements.h");
  std::string body;
  for (unsigned item = 0, bit = unpack.firstBit; item < unpack.items; ++item, bit += unpack.stride) {
    const Slot from = unpack.from + bit / 32 * kRow;
    body += fmt::format("{} = isa::matrix::{}(pair({}, {}) >> {});\n", rowToWrite(unpack.to + item * kRow),
                        unpack.decoder, rowToRead(from),
                        rowOrZero(bit % 32 + unpack.stride > 32 ? from + kRow : 0), bit % 32);
  }
  return eachLane(body);
}

std::string CudaWriter::text(const op::MoveDoubles& move) {
  std::string body;
  for (unsigned dword = 0; dword < 2 * move.items; ++dword)
    body += fmt::format("{} = {} ^ {:#x};\n", rowToWrite(move.to + dword * kRow),
                        rowToRead(move.from + dword * kRow), dword % 2 * move.flip);
  return eachLane(body);
}

std::string CudaWriter::text(const op::Product& product) {
  source().include("emu/compiled/embedded/cuda_matrix.inc");
  const isa::MatrixShape& shape = product.shape;
  const unsigned dwords = shape.result == isa::Element::F64 ? 2 : 1;
  const std::string_view number = dwords == 2 ? "f64" : "f32";

  unsigned staged = 0;
  std::string staging;
  const auto stage = [&](Slot first, unsigned items) {
    for (unsigned item = 0; item < items; ++item) {
      staging += fmt::format("staged<{0}>()[{1} + laneOf(i)] = bitCast<{0}>({2});\n", number,
                             staged + item * kRow, words(first + item * dwords * kRow, dwords));
    }
    return std::exchange(staged, staged + items * kRow);
  };
  stage(product.a, shape.extentOfA().item);
  const unsigned b = stage(product.b, shape.extentOfB().item);
  const unsigned indices = shape.sparse ? stage(product.indices, shape.extentOfA().item) : 0;
  const unsigned scalesOfA = shape.scaled ? stage(product.scalesOfA, 1) : 0;
  const unsigned scalesOfB = shape.scaled ? stage(product.scalesOfB, 1) : 0;
  result_.stagedBytes = std::max<unsigned>(result_.stagedBytes, staged * dwords * sizeof(u32));

  std::string ofA;
  std::string ofB;
  const auto entry = [](unsigned first, isa::MatrixPlace place) {
    return fmt::format("{},", first + place.item * kRow + place.lane);
  };
  for (unsigned block = 0; block < shape.blocks; ++block) {
    for (unsigned k = 0; k < shape.storedDepth(); ++k) {
      ofA += entry(0, placeOfFactorA(product, block, k));
      for (unsigned column = 0; column < shape.side; ++column)
        ofB += entry(b, placeOfFactorB(product, block, k, column));
    }
  }
  const std::string core =
      fmt::format("multiply<{}, Product{{{}, {}, {}, {}, {}, {}}}>({} + laneOf(i)", number, shape.side,
                  shape.storedDepth(), shape.scaled ? isa::MatrixShape::kScaledDepth : 0, indices, scalesOfA,
                  scalesOfB, table("Outputs", outputsOf(shape)));

  std::string sums;
  const unsigned items = shape.extentOfResult().item;
  for (unsigned first = 0; first < items; first += kOutputsAtOnce) {
    const unsigned count = std::min(items, kOutputsAtOnce) * dwords;
    const Slot skipped = first * dwords * kRow;
    sums += fmt::format(
        "{{\nconst auto d = {} + {}, {}, {}, {});\n{}}}\n", core, first / kOutputsAtOnce * kRow,
        table("u16", ofA), table("u16", ofB),
        product.c == kZeroSlot ? fmt::format("Words<{}>{{}}", count) : words(product.c + skipped, count),
        assignRows(product.d + skipped, count, "d"));
  }
  return "__syncwarp();\n" + eachLane(staging) + "__syncwarp();\n" + eachLane(sums);
}

}  // namespace gcnkit::emu
