#pragma once

#include <utility>

#include "emu/step.h"

namespace gcnkit::emu {

struct ScalarOperands {
  Scalar arguments[3];
  Slot result = kDiscardSlot;
};

template <class T>
T scalarArgument(const Wave& wave, const Scalar& argument) {
  constexpr isa::Parameter kParameter = isa::kParameter<T>;
  if constexpr (kParameter.role == isa::Role::Flag) {
    return wave.file[isa::kScc] != 0;
  } else if constexpr (kParameter.type.bits == 64) {
    return bitCast<T>(argument.read64(wave));
  } else if constexpr (kParameter.role == isa::Role::Source) {
    return static_cast<T>(argument.read32(wave));
  } else {
    return bitCast<T>(argument.read32(wave));
  }
}

template <class T>
void writeScalar(Wave& wave, Slot slot, T value) {
  static_assert(sizeof value >= sizeof(u32));
  std::memcpy(wave.file + slot, &value, sizeof value);
}

inline void writeScalar(Wave& wave, Slot, bool flag) { wave.file[isa::kScc] = flag; }

template <class T>
void writeScalar(Wave& wave, Slot slot, isa::Flagged<T> result) {
  writeScalar(wave, slot, result.value);
  writeScalar(wave, slot, result.flag);
}

template <class T>
void writeScalar(Wave& wave, Slot slot, isa::WithExec<T> result) {
  writeScalar(wave, isa::kExec, result.exec);
  writeScalar(wave, slot, isa::Flagged<T>{result.value, result.exec != 0});
}

template <class Result, class... Parameters, std::size_t... kIndices>
[[gnu::always_inline]] inline void callScalar(Result (*function)(Parameters...),
                                              std::index_sequence<kIndices...>, Wave& wave,
                                              const ScalarOperands& operands) {
  writeScalar(wave, operands.result,
              function(scalarArgument<Parameters>(wave, operands.arguments[kIndices])...));
}

// Runs a definition from isa/scalar.
template <auto kFunction>
[[gnu::flatten]] void scalarStep(Wave& wave, const Step* step) {
  forGang(wave, [operands = payloadOf<ScalarOperands>(step)](Wave& member) {
    callScalar(kFunction, std::make_index_sequence<isa::signatureOf(kFunction).count>(), member, operands);
  });
  step = stepAfter<ScalarOperands>(step);
  [[clang::musttail]] return step->run(wave, step);
}

}  // namespace gcnkit::emu
