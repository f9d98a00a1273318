#pragma once

#include <llvm/ADT/APFloat.h>

#include <map>
#include <string>

namespace gcnkit {

// LLVM's own float formats, which these tests take as their reference.
inline const llvm::fltSemantics& semanticsOf(const std::string& format) {
  using llvm::APFloat;
  static const std::map<std::string, const llvm::fltSemantics*> kFormats = {
      {"f64", &APFloat::IEEEdouble()},   {"f32", &APFloat::IEEEsingle()},
      {"xf32", &APFloat::IEEEsingle()},  {"f16", &APFloat::IEEEhalf()},
      {"bf16", &APFloat::BFloat()},      {"fp8", &APFloat::Float8E4M3FN()},
      {"bf8", &APFloat::Float8E5M2()},   {"fp8fnuz", &APFloat::Float8E4M3FNUZ()},
      {"fp6", &APFloat::Float6E2M3FN()}, {"bf8fnuz", &APFloat::Float8E5M2FNUZ()},
      {"bf6", &APFloat::Float6E3M2FN()}, {"fp4", &APFloat::Float4E2M1FN()}};
  return *kFormats.at(format);
}

inline llvm::APFloat converted(llvm::APFloat value, const std::string& format) {
  bool inexact = false;
  value.convert(semanticsOf(format), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return value;
}

inline std::uint64_t codeOf(double value, const std::string& format) {
  return converted(llvm::APFloat(value), format).bitcastToAPInt().getZExtValue();
}

}  // namespace gcnkit
