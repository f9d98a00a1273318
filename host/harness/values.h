#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace gcnkit {

// What the harness knows of a C++ type. Templates reduce a type to this, so that the rest is compiled once.
struct ValueType {
  enum class Kind { Unsigned, Signed, Float, Struct };
  Kind kind;
  std::size_t bytes;

  template <class T>
  static constexpr ValueType of() {
    static_assert(std::is_trivially_copyable_v<T>, "a kernel can only be given plain data");
    if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, _Float16>) return {Kind::Float, sizeof(T)};
    if constexpr (std::is_integral_v<T>)
      return {std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned, sizeof(T)};
    return {Kind::Struct, sizeof(T)};
  }

  // From a name as `.arg` spells it, or a short one such as u8 or f32.
  static std::optional<ValueType> named(std::string_view name);
  bool operator==(const ValueType&) const = default;

  std::string name() const;  // as `.arg` spells it
  // A float is followed by its bits.
  std::string format(const void* value) const;

  // These are for numbers, and hold a value as its bits.
  std::uint64_t bitsAt(const void* value) const;
  std::string digits(std::uint64_t bits) const;
  double real(std::uint64_t bits) const;        // of a float
  std::uint64_t bitsOfReal(double real) const;  // of a float
};

// How far a float may be from its reference. Other types always compare exactly. Except in bitwise(), any NaN
// matches any NaN, and an infinity matches only itself.
struct Tolerance {
  enum class Kind { Exact, Bitwise, Ulps, Relative };
  Kind kind = Kind::Exact;
  double limit = 0;
  double absolute = 0;

  bool accepts(ValueType type, const void* actual, const void* expected) const;
};

constexpr Tolerance exact() { return {}; }  // 0 and -0 differ
constexpr Tolerance bitwise() { return {Tolerance::Kind::Bitwise}; }
constexpr Tolerance ulps(unsigned most) { return {Tolerance::Kind::Ulps, static_cast<double>(most)}; }
// |actual - expected| <= fraction * |expected| + absolute
constexpr Tolerance relative(double fraction, double absolute = 0) {
  return {Tolerance::Kind::Relative, fraction, absolute};
}

}  // namespace gcnkit
