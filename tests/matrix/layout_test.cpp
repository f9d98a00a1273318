#include <fmt/core.h>
#include <gtest/gtest.h>

#include "isa/matrix.h"

namespace gcnkit::isa {
namespace {

// From AMD's Matrix Instruction Calculator (github.com/ROCm/amd_matrix_instruction_calculator): one
// instruction for each layout that it knows. Number the elements of an operand across the lanes first (by row
// in A, by column in B and D), then along the other axis, then by block. Each mark says where one bit of that
// number goes, lowest first: a digit is a bit of the lane, and a letter is a bit of the item.
struct Layout {
  const char* target;
  unsigned waveSize;
  const char* mnemonic;
  unsigned resultRegisters;  // of an MFMA, which give its number of blocks
  std::string_view a, b, d;
};
constexpr Layout kLayouts[] = {
    {"gfx908", 64, "v_mfma_f32_32x32x1f32", 32, "012345", "012345", "01234ab5cde"},
    {"gfx908", 64, "v_mfma_f32_16x16x1f32", 16, "012345", "012345", "0123ab45cd"},
    {"gfx908", 64, "v_mfma_f32_4x4x1f32", 4, "012345", "012345", "01ab2345"},
    {"gfx908", 64, "v_mfma_f32_32x32x2f32", 16, "012345", "012345", "01234ab5cd"},
    {"gfx908", 64, "v_mfma_f32_16x16x4f32", 4, "012345", "012345", "0123ab45"},
    {"gfx908", 64, "v_mfma_f32_32x32x4f16", 32, "01234ab5", "01234ab5", "01234ab5cde"},
    {"gfx908", 64, "v_mfma_f32_16x16x4f16", 16, "0123ab45", "0123ab45", "0123ab45cd"},
    {"gfx908", 64, "v_mfma_f32_4x4x4f16", 4, "01ab2345", "01ab2345", "01ab2345"},
    {"gfx908", 64, "v_mfma_f32_32x32x8f16", 16, "01234ab5", "01234ab5", "01234ab5cd"},
    {"gfx908", 64, "v_mfma_f32_16x16x16f16", 4, "0123ab45", "0123ab45", "0123ab45"},
    {"gfx908", 64, "v_mfma_i32_32x32x4i8", 32, "01234ab5", "01234ab5", "01234ab5cde"},
    {"gfx908", 64, "v_mfma_i32_16x16x4i8", 16, "0123ab45", "0123ab45", "0123ab45cd"},
    {"gfx908", 64, "v_mfma_i32_4x4x4i8", 4, "01ab2345", "01ab2345", "01ab2345"},
    {"gfx908", 64, "v_mfma_i32_32x32x8i8", 16, "01234ab5", "01234ab5", "01234ab5cd"},
    {"gfx908", 64, "v_mfma_i32_16x16x16i8", 4, "0123ab45", "0123ab45", "0123ab45"},
    {"gfx908", 64, "v_mfma_f32_32x32x2bf16", 32, "01234a5", "01234a5", "01234ab5cde"},
    {"gfx908", 64, "v_mfma_f32_16x16x2bf16", 16, "0123a45", "0123a45", "0123ab45cd"},
    {"gfx908", 64, "v_mfma_f32_4x4x2bf16", 4, "01a2345", "01a2345", "01ab2345"},
    {"gfx908", 64, "v_mfma_f32_32x32x4bf16", 16, "01234a5", "01234a5", "01234ab5cd"},
    {"gfx908", 64, "v_mfma_f32_16x16x8bf16", 4, "0123a45", "0123a45", "0123ab45"},
    {"gfx90a", 64, "v_mfma_f64_16x16x4f64", 8, "012345", "012345", "012345ab"},
    {"gfx90a", 64, "v_mfma_f64_4x4x4f64", 2, "014523", "014523", "014523"},
    {"gfx942", 64, "v_mfma_f32_16x16x8_xf32", 4, "0123a45", "0123a45", "0123ab45"},
    {"gfx942", 64, "v_mfma_f32_32x32x4_xf32", 16, "01234a5", "01234a5", "01234ab5cd"},
    {"gfx942", 64, "v_mfma_i32_32x32x16_i8", 16, "01234abc5", "01234abc5", "01234ab5cd"},
    {"gfx942", 64, "v_mfma_i32_16x16x32_i8", 4, "0123abc45", "0123abc45", "0123ab45"},
    {"gfx942", 64, "v_smfmac_f32_16x16x32_f16", 4, "0123ab45", "0123abc45", "0123ab45"},
    {"gfx942", 64, "v_smfmac_f32_32x32x16_f16", 16, "01234ab5", "01234abc5", "01234ab5cd"},
    {"gfx942", 64, "v_smfmac_i32_16x16x64_i8", 4, "0123abc45", "0123abcd45", "0123ab45"},
    {"gfx942", 64, "v_smfmac_i32_32x32x32_i8", 16, "01234abc5", "01234abcd5", "01234ab5cd"},
    {"gfx1100", 32, "v_wmma_f32_16x16x16_f16", 0, "0123abcd", "0123abcd", "01234abc"},
    {"gfx1100", 64, "v_wmma_f32_16x16x16_f16", 0, "0123abcd", "0123abcd", "012345ab"},
    {"gfx1100", 32, "v_wmma_i32_16x16x16_iu8", 0, "0123abcd", "0123abcd", "01234abc"},
    {"gfx1100", 64, "v_wmma_i32_16x16x16_iu8", 0, "0123abcd", "0123abcd", "012345ab"},
    {"gfx1100", 32, "v_wmma_i32_16x16x16_iu4", 0, "0123abcd", "0123abcd", "01234abc"},
    {"gfx1100", 64, "v_wmma_i32_16x16x16_iu4", 0, "0123abcd", "0123abcd", "012345ab"},
    {"gfx1201", 32, "v_wmma_f32_16x16x16_f16", 0, "0123ab4c", "0123ab4c", "0123abc4"},
    {"gfx1201", 64, "v_wmma_f32_16x16x16_f16", 0, "0123ab45", "0123ab45", "0123ab54"},
    {"gfx1201", 32, "v_wmma_i32_16x16x16_iu8", 0, "0123abc4", "0123abc4", "0123abc4"},
    {"gfx1201", 64, "v_wmma_i32_16x16x16_iu8", 0, "0123ab54", "0123ab54", "0123ab54"},
    {"gfx1201", 32, "v_wmma_i32_16x16x16_iu4", 0, "0123abc4", "0123abc4", "0123abc4"},
    {"gfx1201", 64, "v_wmma_i32_16x16x16_iu4", 0, "0123abc4", "0123abc4", "0123ab54"},
    {"gfx1201", 32, "v_wmma_i32_16x16x32_iu4", 0, "0123abcd4", "0123abcd4", "0123abc4"},
    {"gfx1201", 64, "v_wmma_i32_16x16x32_iu4", 0, "0123abc54", "0123abc54", "0123ab54"},
    {"gfx1201", 32, "v_swmmac_f32_16x16x32_f16", 0, "0123ab4c", "0123abc4d", "0123abc4"},
    {"gfx1201", 64, "v_swmmac_f32_16x16x32_f16", 0, "0123ab45", "0123abc45", "0123ab54"},
    {"gfx1201", 32, "v_swmmac_i32_16x16x32_iu8", 0, "0123abc4", "0123abcd4", "0123abc4"},
    {"gfx1201", 64, "v_swmmac_i32_16x16x32_iu8", 0, "0123ab54", "0123abc54", "0123ab54"},
    {"gfx1201", 32, "v_swmmac_i32_16x16x32_iu4", 0, "0123abc4", "0123abcd4", "0123abc4"},
    {"gfx1201", 64, "v_swmmac_i32_16x16x32_iu4", 0, "0123abc4", "0123abc54", "0123ab54"},
    {"gfx1201", 32, "v_swmmac_i32_16x16x64_iu4", 0, "0123abcd4", "0123abcde4", "0123abc4"},
    {"gfx1201", 64, "v_swmmac_i32_16x16x64_iu4", 0, "0123abc54", "0123abcd54", "0123ab54"},
};

void expectPlaces(std::string_view marks, const MatrixShape& shape, unsigned length, MatrixPlace extent,
                  auto placeOf) {
  ASSERT_EQ(1U << marks.size(), shape.side * length * shape.blocks);
  MatrixPlace expected{};
  for (unsigned element = 0; element < 1U << marks.size(); ++element) {
    expected = {};
    for (unsigned bit = 0; const char mark : marks) {
      const unsigned set = element >> bit++ & 1;
      (mark < 'a' ? expected.lane : expected.item) |= set << (mark - (mark < 'a' ? '0' : 'a'));
    }
    const unsigned line = element / shape.side;
    ASSERT_EQ(placeOf(line / length, element % shape.side, line % length), expected)
        << marks << " " << element;
  }
  EXPECT_EQ(extent, (MatrixPlace{expected.lane + 1, expected.item + 1}));
}

TEST(MatrixLayout, AgreesWithAmdsCalculator) {
  for (const Layout& layout : kLayouts) {
    SCOPED_TRACE(fmt::format("{} wave{} {}", layout.target, layout.waveSize, layout.mnemonic));
    const Instruction instruction =
        parseInstruction(fmt::format("{} v[1:{}]", layout.mnemonic, std::max(layout.resultRegisters, 1U)));
    const auto found = findMatrixShape(instruction, *findTarget(layout.target), layout.waveSize);
    if (!found) FAIL();
    const MatrixShape& shape = *found;
    expectPlaces(layout.a, shape, shape.storedDepth(), shape.extentOfA(),
                 [&](unsigned block, unsigned row, unsigned k) { return shape.placeInA(block, row, k); });
    expectPlaces(
        layout.b, shape, shape.depth, shape.extentOfB(),
        [&](unsigned block, unsigned column, unsigned k) { return shape.placeInB(block, k, column); });
    expectPlaces(layout.d, shape, shape.side, shape.extentOfResult(),
                 [&](unsigned block, unsigned column, unsigned row) {
                   return shape.placeInResult(block, row, column);
                 });
  }
}

}  // namespace
}  // namespace gcnkit::isa
