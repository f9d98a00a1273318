#pragma once

#include "isa/signature.h"

// Between the dwords that a lane has in registers, and the values that definitions take and give.
// A pair is put together and taken apart by its members. Cast as a whole, it becomes a vector of two, and
// clang then leaves the loop over lanes scalar.
namespace gcnkit::isa {

template <class T>
[[gnu::always_inline]] inline T fromWords(Words<sizeof(T) / 4> words) {
  if constexpr (!kParameter<T>.type.packed) {
    return bitCast<T>(words);
  } else if constexpr (kParameter<T>.role == Role::Old) {
    return {fromWords<decltype(T::value)>(words)};
  } else if constexpr (sizeof(T) == 4) {
    return {bitCast<decltype(T::low)>(static_cast<u16>(words.at[0])),
            bitCast<decltype(T::low)>(static_cast<u16>(words.at[0] >> 16))};
  } else {
    return {bitCast<decltype(T::low)>(words.at[0]), bitCast<decltype(T::low)>(words.at[1])};
  }
}

template <class T>
[[gnu::always_inline]] inline auto toWords(T value) {
  if constexpr (sizeof(T) == 2) {
    return Words<1>{bitCast<u16>(value)};
  } else {
    return bitCast<Words<sizeof(T) / 4>>(value);
  }
}

template <class T>
[[gnu::always_inline]] inline auto toWords(Pair<T> pair) {
  if constexpr (sizeof(T) == 2) {
    return Words<1>{bitCast<u16>(pair.low) | u32{bitCast<u16>(pair.high)} << 16};
  } else {
    return Words<2>{bitCast<u32>(pair.low), bitCast<u32>(pair.high)};
  }
}

}  // namespace gcnkit::isa
