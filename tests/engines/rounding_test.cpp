#include <gtest/gtest.h>

#include "emu/compiled/cuda/compiler.h"
#include "emu/compiled/cuda/library.h"

namespace gcnkit::emu::cuda {
namespace {

std::string function(const std::string& body) { return ".func f()\n{\n" + body + "\n\tret;\n}\n"; }

TEST(PtxRounding, ChangesOnlyMarkedFunctionsAndNotRoundingToWholeNumbers) {
  const auto module = [](const std::string& up, const std::string& down, const std::string& zero) {
    const std::string plain = function("\tadd.rn.f32 %f1, %f2, %f3;");
    return function("\t// gcnkit rounding 1\n\tfma" + up +
                    "f32 %f1, %f1, %f2, %f3;\n\tcvt.rni.f32.f32 %f1, %f1;") +
           plain + function("\tmul" + down + "f64 %fd1, %fd1, %fd2;\n\t// gcnkit rounding 2") +
           function("\t// gcnkit rounding 3\n\tcvt" + zero + "f16.f32 %rs1, %f1;") + plain;
  };
  EXPECT_EQ(setRounding(module(".rn.", ".rn.", ".rn.")), module(".rp.", ".rm.", ".rz."));
}

TEST(PtxRounding, RefusesAMarkThatWouldReachTooLittleOrTooMuch) {
  EXPECT_THROW(setRounding(function("\t// gcnkit rounding 1\n\tcall.uni g, ();")), Failure);
  EXPECT_THROW(setRounding(".entry kernel()\n.maxntid 256, 1, 1\n{\n\t// gcnkit rounding 1\n}\n"), Failure);
}

}  // namespace
}  // namespace gcnkit::emu::cuda
