#include <gtest/gtest.h>

#include <random>

#include "isa/decoder.h"
#include "isa/definition.h"

namespace gcnkit::isa {
namespace {

TEST(Parse, ReadsOperandsAndModifiers) {
  const Instruction add =
      parseInstruction("\tv_add_f32_e64 v200.h, -|ttmp3|, neg(1.0) op_sel:[1,0,1] clamp mul:2");
  EXPECT_EQ(add.mnemonic, "v_add_f32");
  EXPECT_EQ(add.encoding, "e64");
  ASSERT_EQ(add.operands.size(), 3);
  EXPECT_EQ(add.operands[0].index, 200);
  EXPECT_EQ(add.operands[0].half, Half::High);
  EXPECT_EQ(add.operands[1].index, kTtmp + 3);
  EXPECT_TRUE(add.operands[1].negate && add.operands[1].absolute);
  EXPECT_TRUE(add.operands[2].negate && add.operands[2].real == 1.0);
  EXPECT_EQ(add.findModifier("op_sel")->list(), (std::vector<unsigned>{1, 0, 1}));
  EXPECT_EQ(add.findModifier("mul")->number(), 2);
}

TEST(Parse, TellsALoneModifierFromALoneOperand) {
  EXPECT_EQ(parseInstruction("s_waitcnt vmcnt(3) lgkmcnt(1)").findModifier("vmcnt")->number(), 3);
  EXPECT_EQ(parseInstruction("s_setpc_b64 s[30:31]").operands.at(0).count, 2);
  EXPECT_EQ(parseInstruction("s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s0").operands.size(), 2);
}

// The values are those of "Inline constants" in the RDNA4 manual.
TEST(Constant, TakesTheFormatOfItsOperand) {
  const auto bits = [](const char* text, ValueType type) {
    return parseInstruction(std::string("op ") + text).operands.at(0).constantBits(type);
  };
  EXPECT_EQ(bits("0.15915494", kValueType<f16>), 0x3118);
  EXPECT_EQ(bits("0.15915494", kValueType<f32>), 0x3e22f983);
  EXPECT_EQ(bits("0.15915494309189532", kValueType<f64>), 0x3fc45f306dc9c882);
  EXPECT_EQ(bits("-1", kValueType<u64>), ~u64{0});
  EXPECT_EQ(bits("0x80000000", kValueType<u64>), 0x80000000);
  EXPECT_EQ(bits("0x80000000", kValueType<i64>), 0xffffffff80000000);
  EXPECT_EQ(bits("0x400c0000", kValueType<f64>), bitCast<u64>(3.5));
}

TEST(Definition, AnAddHasACarryOnlyWhereThereIsNoOther) {
  EXPECT_TRUE(findDefinition("v_add_u32", *findTarget("gfx803"))->signature.writesFlag);
  EXPECT_FALSE(findDefinition("v_add_u32", *findTarget("gfx900"))->signature.writesFlag);
}

TEST(Definition, EachNameIsDefinedOnce) {
  std::set<std::string_view> names;
  for (const Definition& definition : allDefinitions())
    EXPECT_TRUE(names.insert(definition.name).second) << definition.name;
}

TEST(Decode, EncodingsThatCrashLlvmAreNoInstruction) {
  for (const auto& [target, words] : {std::pair{"gfx906", std::array<u32, 3>{0xe04affff, 0xfffcf7ff}},
                                      {"gfx1201", {0xbed84fff, 0xfcfffd8f}}}) {
    EXPECT_FALSE(decode(*findTarget(target), 64, std::as_bytes(std::span(words)), 0)) << target;
  }
}

TEST(Decode, RandomWordsGiveNothingOrRegistersThatExist) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const Target& target : allTargets()) {
    for (int trial = 0; trial < 3000; ++trial) {
      const std::array words{static_cast<u32>(random()), static_cast<u32>(random()),
                             static_cast<u32>(random())};
      const auto instruction = decode(target, target.defaultWaveSize(), std::as_bytes(std::span(words)), 0);
      if (!instruction) continue;
      for (const Operand& operand : instruction->operands) {
        if (operand.kind == OperandKind::Sgpr)
          ASSERT_LE(operand.index + operand.count, kScalarRegisters) << instruction->text;
      }
    }
  }
}

}  // namespace
}  // namespace gcnkit::isa
