#pragma once

#include "isa/types.h"

namespace gcnkit::isa {

enum class Number : u8 { Unsigned, Signed, Float, BFloat, Mixed };

struct ValueType {
  Number number = Number::Unsigned;
  u8 bits = 0;  // of one element; 0 for no value
  u8 elements = 1;
  bool packed = false;

  constexpr unsigned dwords() const { return (bits * elements + 31) / 32; }
  constexpr bool isHalf() const { return bits == 16 && elements == 1; }
};

enum class Role : u8 { Source, Flag, Old, Vcc, Lane, Exec, Clamp, OpSel, Selector, Mode };

struct Parameter {
  Role role = Role::Source;
  ValueType type;
};

inline constexpr unsigned kMaxParameters = 6;

// What an instruction reads and writes.
struct Signature {
  ValueType result;
  bool writesFlag = false;
  bool writesExec = false;
  unsigned count = 0;
  Parameter parameters[kMaxParameters];

  constexpr const Parameter* begin() const { return parameters; }
  constexpr const Parameter* end() const { return parameters + count; }
  constexpr bool takes(Role role) const {
    for (const Parameter& parameter : *this) {
      if (parameter.role == role) return true;
    }
    return false;
  }
};

// clang-format off
template <class T> inline constexpr ValueType kValueType{T(-1) < T(0) ? Number::Signed : Number::Unsigned, sizeof(T) * 8};
template <> inline constexpr ValueType kValueType<f16>{Number::Float, 16};
template <> inline constexpr ValueType kValueType<f32>{Number::Float, 32};
template <> inline constexpr ValueType kValueType<f64>{Number::Float, 64};
template <> inline constexpr ValueType kValueType<bf16>{Number::BFloat, 16};
template <> inline constexpr ValueType kValueType<Mixed>{Number::Mixed, 32};
template <class T> inline constexpr ValueType kValueType<Pair<T>>{kValueType<T>.number, kValueType<T>.bits, 2, true};
template <unsigned N> inline constexpr ValueType kValueType<Words<N>>{Number::Unsigned, 32, N};

template <class T> inline constexpr Parameter kParameter{Role::Source, kValueType<T>};
template <class T> inline constexpr Parameter kParameter<Old<T>>{Role::Old, kValueType<T>};
template <class T> inline constexpr Parameter kParameter<Exec<T>>{Role::Exec, kValueType<T>};
template <> inline constexpr Parameter kParameter<bool>{Role::Flag, {}};
template <> inline constexpr Parameter kParameter<Vcc>{Role::Vcc, {}};
template <> inline constexpr Parameter kParameter<Lane>{Role::Lane, {}};
template <> inline constexpr Parameter kParameter<Clamp>{Role::Clamp, {}};
template <> inline constexpr Parameter kParameter<OpSel>{Role::OpSel, {}};
template <> inline constexpr Parameter kParameter<Selector>{Role::Selector, {}};
template <> inline constexpr Parameter kParameter<Mode>{Role::Mode, {}};

template <class T> inline constexpr Signature kResult{.result = kValueType<T>};
template <> inline constexpr Signature kResult<bool>{.writesFlag = true};
template <class T> inline constexpr Signature kResult<Flagged<T>>{.result = kValueType<T>, .writesFlag = true};
template <class T> inline constexpr Signature kResult<WithExec<T>>{.result = kValueType<T>, .writesFlag = true, .writesExec = true};
// clang-format on

template <class Result, class... Parameters>
constexpr Signature signatureOf(Result (*)(Parameters...)) {
  Signature signature = kResult<Result>;
  ((signature.parameters[signature.count++] = kParameter<Parameters>), ...);
  return signature;
}

}  // namespace gcnkit::isa
