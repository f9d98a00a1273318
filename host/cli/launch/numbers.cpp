#include "cli/launch/numbers.h"

#include <fmt/core.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

#include "support/counts.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using llvm::APFloat;
using llvm::StringRef;

bool isBitPattern(StringRef text) {
  return text.starts_with_insensitive("0b") ||
         (text.starts_with_insensitive("0x") && !text.contains_insensitive('p'));
}

std::optional<std::uint64_t> readFloat(StringRef text, std::size_t bytes) {
  APFloat value(bytes == 2   ? APFloat::IEEEhalf()
                : bytes == 4 ? APFloat::IEEEsingle()
                             : APFloat::IEEEdouble());
  if (text.find_first_of("0123456789nN") == StringRef::npos) return std::nullopt;  // LLVM takes "e" for 0
  const auto status = llvm::expectedToOptional(value.convertFromString(text, APFloat::rmNearestTiesToEven));
  if (!status || (*status & APFloat::opOverflow) != 0) return std::nullopt;
  return value.bitcastToAPInt().getZExtValue();
}

std::optional<std::uint64_t> readNumber(StringRef text, ValueType type) {
  if (type.kind == ValueType::Kind::Float && !isBitPattern(text)) return readFloat(text, type.bytes);
  const std::uint64_t all = ~std::uint64_t{0} >> (64 - 8 * type.bytes);
  const bool isSigned = type.kind == ValueType::Kind::Signed && !isBitPattern(text);
  const bool negative = isSigned && text.consume_front("-");
  const std::optional<std::uint64_t> size = readCount(text);
  if (!size || *size > (isSigned ? all / 2 + negative : all)) return std::nullopt;
  return negative ? -*size & all : *size;
}

}  // namespace

std::uint64_t parseNumber(std::string_view text, ValueType type) {
  if (const auto bits = readNumber(StringRef(text).trim(), type)) return *bits;
  throw InputError(fmt::format("'{}' is not a number that fits in the type {}", text, type.name()));
}

double parseReal(std::string_view text) {
  constexpr ValueType kDouble = ValueType::of<double>();
  return kDouble.real(parseNumber(text, kDouble));
}

}  // namespace gcnkit::cli
