#include "harness/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace gcnkit {
namespace {

std::uint64_t bitsOf(const void* value, std::size_t bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, bytes);
  return bits;
}

std::uint64_t ulpsApart(std::uint64_t a, std::uint64_t b, std::size_t bytes) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * bytes - 1);
  if (((a ^ b) & sign) != 0) return (a & ~sign) + (b & ~sign);
  return a > b ? a - b : b - a;
}

std::string formatStruct(const std::byte* value, std::size_t bytes) {
  std::string words;
  for (std::size_t at = 0; at < bytes; at += 4) {
    words +=
        fmt::format("{}{:#x}", at == 0 ? "" : ", ", bitsOf(value + at, std::min<std::size_t>(4, bytes - at)));
  }
  return "{" + words + "}";
}

}  // namespace

std::optional<ValueType> ValueType::named(std::string_view name) {
  for (const auto& [kind, letter] :
       {std::pair{Kind::Unsigned, 'u'}, {Kind::Signed, 'i'}, {Kind::Float, 'f'}}) {
    for (std::size_t bytes = kind == Kind::Float ? 2 : 1; bytes <= 8; bytes *= 2) {
      const ValueType type{kind, bytes};
      if (name == type.name() || name == fmt::format("{}{}", letter, 8 * bytes)) return type;
    }
  }
  return std::nullopt;
}

std::string ValueType::name() const {
  if (kind == Kind::Struct) return fmt::format("{}-byte struct", bytes);
  if (kind == Kind::Float) return bytes == 2 ? "half" : bytes == 4 ? "float" : "double";
  const char* const integers[] = {"char", "short", "int", "long"};
  return fmt::format("{}{}", kind == Kind::Unsigned ? "u" : "", integers[std::countr_zero(bytes)]);
}

std::string ValueType::format(const void* value) const {
  if (kind == Kind::Struct) return formatStruct(static_cast<const std::byte*>(value), bytes);
  const std::uint64_t bits = bitsOf(value, bytes);
  return kind == Kind::Float ? fmt::format("{} ({:#0{}x})", digits(bits), bits, 2 + 2 * bytes) : digits(bits);
}

std::uint64_t ValueType::bitsAt(const void* value) const { return bitsOf(value, bytes); }

std::string ValueType::digits(std::uint64_t bits) const {
  if (kind == Kind::Unsigned) return fmt::format("{}", bits);
  const std::size_t unused = 64 - 8 * bytes;
  if (kind == Kind::Signed) return fmt::format("{}", static_cast<std::int64_t>(bits << unused) >> unused);
  return bytes == 8 ? fmt::format("{}", real(bits)) : fmt::format("{}", static_cast<float>(real(bits)));
}

double ValueType::real(std::uint64_t bits) const {
  if (bytes == 2) return std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits));
  if (bytes == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

std::uint64_t ValueType::bitsOfReal(double real) const {
  if (bytes == 2) return std::bit_cast<std::uint16_t>(static_cast<_Float16>(real));
  if (bytes == 4) return std::bit_cast<std::uint32_t>(static_cast<float>(real));
  return std::bit_cast<std::uint64_t>(real);
}

bool Tolerance::accepts(ValueType type, const void* actual, const void* expected) const {
  if (std::memcmp(actual, expected, type.bytes) == 0) return true;
  if (type.kind != ValueType::Kind::Float || kind == Kind::Bitwise) return false;
  const std::uint64_t actualBits = bitsOf(actual, type.bytes);
  const std::uint64_t expectedBits = bitsOf(expected, type.bytes);
  const double got = type.real(actualBits);
  const double wanted = type.real(expectedBits);
  if (!std::isfinite(got) || !std::isfinite(wanted)) return std::isnan(got) && std::isnan(wanted);
  if (kind == Kind::Ulps)
    return static_cast<double>(ulpsApart(actualBits, expectedBits, type.bytes)) <= limit;
  return kind == Kind::Relative && std::abs(got - wanted) <= limit * std::abs(wanted) + absolute;
}

}  // namespace gcnkit
