#include "emu/compiled/functions.h"

#include <unordered_map>

#include "emu/scalar_step.h"
#include "emu/vector_step.h"
#include "isa/matrix_elements.h"
#include "isa/parts.h"

namespace gcnkit::emu {
namespace {

using namespace isa;
using Functions = std::unordered_map<Handler, Definition>;

// clang-format off
#define ENTRY(step, unit, header, ...) {step<__VA_ARGS__>, {#__VA_ARGS__, Unit::unit, signatureOf(__VA_ARGS__), header}}
#define LANES(...) ENTRY(vectorStep, Vector, "isa/parts.h", __VA_ARGS__)
#define SCALARS(...) ENTRY(scalarStep, Scalar, "isa/parts.h", __VA_ARGS__)
#define ELEMENTS(...) ENTRY(vectorStep, Vector, "isa/matrix_elements.h", matrix::__VA_ARGS__)

// What lowering applies besides the instructions' own definitions.
Functions parts() {
  return {
      LANES(copy), LANES(changeSigns<u32>), LANES(changeSigns<u64>), LANES(extractField), LANES(extractSignedField),
      LANES(insertField), LANES(insertSignedField), LANES(selectHalves), LANES(widenHalf), LANES(saturateOverflows),
      LANES(flushDenormals<f16, u32>), LANES(flushDenormals<f32, u32>), LANES(flushDenormals<f32, u64>),
      LANES(flushDenormals<f64, u64>), LANES(clampOutput<f16, u32>), LANES(clampOutput<f32, u32>),
      LANES(clampOutput<f32, u64>), LANES(clampOutput<f64, u64>), LANES(scaleOutput<f16>), LANES(scaleOutput<f32>),
      LANES(scaleOutput<f64>), LANES(laneTimes), LANES(addressedLane), LANES(laneInRow), LANES(laneInRowByNibbles),
      LANES(targetInLds), LANES(dataInLds),
      SCALARS(copyScalar), SCALARS(copyScalarPair), SCALARS(maskedScalar), SCALARS(hasNoLanes),
      SCALARS(lanesIfBitSet), SCALARS(lowestLane), SCALARS(countLanes), SCALARS(writeField), SCALARS(readField),
      ELEMENTS(flushBelow), ELEMENTS(changeSign), ELEMENTS(saturateInfinity), ELEMENTS(addInteger),
      ELEMENTS(packHalf<f16>), ELEMENTS(packHalf<isa::bf16>),
  };
}
// clang-format on

Functions allFunctions() {
  std::unordered_map<std::string_view, const Definition*> byName;
  for (const Definition& definition : allDefinitions()) byName[definition.name] = &definition;
  Functions functions = parts();
  for (const HandlerTable table : handlerTables()) {
    for (const NamedHandler& entry : table()) functions.emplace(entry.handler, *byName.at(entry.name));
  }
  return functions;
}

}  // namespace

const isa::Definition* functionOf(const Operation& operation) {
  static const auto& functions = *new Functions(allFunctions());
  const auto* lanes = std::get_if<op::Lanes>(&operation.what);
  const auto* scalar = std::get_if<op::ScalarAlu>(&operation.what);
  const auto found = functions.find(lanes != nullptr    ? lanes->handler
                                    : scalar != nullptr ? scalar->handler
                                                        : nullptr);
  return found == functions.end() ? nullptr : &found->second;
}

}  // namespace gcnkit::emu
