#pragma once

#include "isa/lane_values.h"

// How generated code calls a definition: every argument and result is dwords, whatever its type. kWaveSize is
// defined before this.
namespace gcnkit::compiled {

using isa::Words;

struct Mask {
  u32 low, high;
};

[[gnu::always_inline]] inline bool isFull(Mask mask) {
  return (mask.low & (kWaveSize == 64 ? mask.high : ~0U)) == ~0U;
}

[[gnu::always_inline]] inline u32 choose(bool first, u32 a, u32 b) { return first ? a : b; }

template <unsigned kDwords>
struct Applied {
  Words<kDwords> value;
  bool flag;
  Words<kDwords> exec;
};

template <class T, unsigned kDwords>
[[gnu::always_inline]] inline T parameterFrom(Words<kDwords> words) {
  if constexpr (sizeof(T) == 1 && isa::kParameter<T>.role == isa::Role::Source) {
    return static_cast<T>(words.at[0]);
  } else if constexpr (sizeof(T) == 1) {
    return T{words.at[0] != 0};
  } else if constexpr (sizeof(T) == 2) {
    return bitCast<T>(static_cast<u16>(words.at[0]));
  } else {
    return isa::fromWords<T>(words);
  }
}

[[gnu::always_inline]] inline Applied<1> appliedFrom(bool flag) { return {{}, flag, {}}; }

template <class T>
[[gnu::always_inline]] inline auto appliedFrom(T value) {
  return Applied<(sizeof(T) + 3) / 4>{isa::toWords(value), false, {}};
}

template <class T>
[[gnu::always_inline]] inline auto appliedFrom(isa::Flagged<T> result) {
  return Applied<(sizeof(T) + 3) / 4>{isa::toWords(result.value), result.flag, {}};
}

template <class T>
[[gnu::always_inline]] inline auto appliedFrom(isa::WithExec<T> result) {
  return Applied<sizeof(T) / 4>{isa::toWords(result.value), result.exec != 0, isa::toWords(result.exec)};
}

template <auto kFunction, class Result, class... Parameters, class... Arguments>
[[gnu::always_inline]] inline auto applyAs(Result (*)(Parameters...), Arguments... arguments) {
  return appliedFrom(kFunction(parameterFrom<Parameters>(arguments)...));
}

template <auto kFunction, class... Arguments>
[[gnu::always_inline]] inline auto apply(Arguments... arguments) {
  return applyAs<kFunction>(kFunction, arguments...);
}

}  // namespace gcnkit::compiled
