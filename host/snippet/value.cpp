#include "snippet/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::snippet {
namespace {

// These conversions share no code with the emulator's, which they are used to test.
std::uint64_t signBit(Type type) { return std::uint64_t{1} << (type.bits - 1); }
std::uint64_t hiddenBit(Type type) { return std::uint64_t{1} << type.fractionBits; }
std::uint64_t infinity(Type type) { return signBit(type) - hiddenBit(type); }
std::uint64_t magnitude(Type type, std::uint64_t pattern) { return pattern & (signBit(type) - 1); }
bool isNan(Type type, std::uint64_t pattern) { return magnitude(type, pattern) > infinity(type); }
int bias(Type type) { return static_cast<int>(infinity(type) >> type.fractionBits) / 2; }

std::uint64_t encodeFloat(Type type, double value) {
  if (std::isnan(value)) return infinity(type) | hiddenBit(type) >> 1;
  const std::uint64_t sign = std::signbit(value) ? signBit(type) : 0;
  const int exponent = std::max(std::ilogb(value), 1 - bias(type));
  if (exponent > bias(type)) return sign | infinity(type);
  const double significand = std::nearbyint(std::scalbn(std::abs(value), type.fractionBits - exponent));
  // The significand's leading bit, and any carry from rounding, add to the exponent.
  return sign | ((exponent + bias(type) - 1) * hiddenBit(type) + static_cast<std::uint64_t>(significand));
}

double decodeFloat(Type type, std::uint64_t pattern) {
  const std::uint64_t size = magnitude(type, pattern);
  const int exponent = std::max(static_cast<int>(size >> type.fractionBits), 1);
  const auto significand = static_cast<double>(size - (exponent - 1) * hiddenBit(type));
  const double finite = std::scalbn(significand, exponent - bias(type) - static_cast<int>(type.fractionBits));
  const double value = size < infinity(type) ? finite : size == infinity(type) ? HUGE_VAL : NAN;
  return pattern & signBit(type) ? -value : value;
}

// Removes a trailing "~N", which differs from the operator in that it follows an operand.
void takeTolerance(std::string_view& text, Type& type) {
  const auto tilde = text.rfind('~');
  if (tilde == text.npos || !type.isFloat()) return;
  if (tilde == 0 || std::string_view("+-*/%&|^(<>=?: ").find(text[tilde - 1]) != text.npos) return;
  type.ulps = parseUpTo(text.substr(tilde + 1), ~0U);
  text = text.substr(0, tilde);
}

std::uint64_t encodeInteger(std::string_view text, Type type, const Variables& variables) {
  const Number number = evaluate(text, variables);
  if (number.isReal) throw InputError(fmt::format("'{}' needs a float type, as in v0:f32", text));
  auto rest = text;
  const bool negative = consume(rest, "-");
  const bool isLiteral = takeName(rest).find_first_of("0123456789") == 0 && rest.empty();
  if (isLiteral && (negative ? -number.integer > signBit(type) : number.integer > type.mask())) {
    throw InputError(fmt::format("{} does not fit in {} bits", text, type.bits));
  }
  return number.integer & type.mask();
}

}  // namespace

Type Type::parse(std::string_view text) {
  auto rest = text;
  const auto name = takeName(rest);
  Type type{.bits = 0};
  if (name == "f16") type = {.bits = 16, .fractionBits = 10};
  if (name == "bf16") type = {.bits = 16, .fractionBits = 7};
  if (name == "f32") type = {.bits = 32, .fractionBits = 23};
  if (name == "f64") type = {.bits = 64, .fractionBits = 52};
  for (unsigned bits = 4; bits <= 64; bits *= 2) {
    if (name == fmt::format("u{}", bits)) type = {.bits = bits};
    if (name == fmt::format("i{}", bits)) type = {.bits = bits, .isSigned = true};
  }
  takeTolerance(text, type);
  if (type.bits == 0 || text != name) throw InputError(fmt::format("'{}' is not a type", text));
  return type;
}

std::string Type::number(std::uint64_t pattern) const {
  if (!isFloat())
    return isSigned && (pattern & signBit(*this)) ? fmt::format("-{}", -pattern & mask())
                                                  : std::to_string(pattern);
  const double value = decodeFloat(*this, pattern);
  if (!std::isfinite(value) || value == std::trunc(value))
    return bits == 64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  for (int digits = 1;; ++digits) {
    std::string text = fmt::format("{:.{}g}", value, digits);
    if (encodeFloat(*this, std::strtod(text.c_str(), nullptr)) == pattern) return text;
  }
}

std::string Type::describe(std::uint64_t pattern) const {
  return bits == 1 ? number(pattern) : fmt::format("0x{:0{}x} ({})", pattern, bits / 4, number(pattern));
}

Value Value::parse(std::string_view text, Type type, const Variables& variables, std::uint64_t before) {
  if (text == "?" || text == "same") return {.type = type, .bits = before, .anything = text == "?"};
  takeTolerance(text, type);
  if (!type.isFloat() || isBitPattern(text))
    return {.type = type, .bits = encodeInteger(text, type, variables)};

  auto name = text;
  const std::uint64_t sign = consume(name, "-") ? signBit(type) : 0;
  if (name == "nan" || name == "qnan" || name == "snan") {
    const std::uint64_t fraction = hiddenBit(type) >> (name == "snan" ? 2 : 1);
    return {.type = type, .bits = sign | infinity(type) | fraction, .anyNan = name == "nan"};
  }
  // As a float, -0 has a sign and a whole number has no limit.
  const bool whole = !name.empty() && name.find_first_not_of("0123456789") == name.npos;
  const double number =
      whole ? std::strtod(std::string(text).c_str(), nullptr) : evaluate(text, variables).asReal();
  return {.type = type, .bits = encodeFloat(type, number), .anyNan = std::isnan(number)};
}

bool Value::accepts(std::uint64_t actual) const {
  if (anything || actual == bits) return true;
  if (anyNan) return isNan(type, actual);
  if (type.ulps == 0) return false;
  const std::uint64_t low = std::min(magnitude(type, actual), magnitude(type, bits));
  const std::uint64_t high = std::max(magnitude(type, actual), magnitude(type, bits));
  if (high >= infinity(type)) return false;
  return ((actual ^ bits) & signBit(type) ? high + low : high - low) <= type.ulps;
}

std::string Value::describe() const {
  if (anyNan) return "any NaN";
  return type.describe(bits) + (type.ulps ? fmt::format(" within {} ULP", type.ulps) : "");
}

bool isBitPattern(std::string_view text) {
  return (consume(text, "0x") || consume(text, "0b")) &&
         text.find_first_not_of("0123456789abcdefABCDEF") == text.npos;
}

}  // namespace gcnkit::snippet
