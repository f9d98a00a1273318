#include "instructions/judge.h"

#include <fmt/core.h>

namespace gcnkit::cases {
namespace {

constexpr std::size_t kMaxMismatches = 4;
constexpr std::size_t kMaxInputsShown = 12;

std::string describeMismatch(const Case& testCase, const State& state, const Element& element,
                             std::uint64_t actual) {
  std::string what = element.place->text;
  if (element.index > 0) what += fmt::format(" element {}", element.index);
  if (element.place->perLane) what += fmt::format(" in lane {}", element.lane);
  if (testCase.waves > 1) what += fmt::format(" of wave {}", element.wave);
  if (element.outsideExec) what += ", outside EXEC,";
  what += fmt::format(" is {}, expected {}", element.value.type.describe(actual), element.value.describe());
  std::size_t shown = 0;
  for (const Element& input : state.inputs()) {
    const bool relevant = input.place->perLane ? input.lane == element.lane : !input.place->isMemory();
    if (!relevant || input.wave != element.wave || ++shown > kMaxInputsShown) continue;
    what += input.index == 0 ? fmt::format("\n  given {} = ", input.place->text) : ", ";
    what += input.value.type.describe(input.value.bits);
  }
  return testCase.error(element.line, what);
}

}  // namespace

std::vector<std::string> judge(const Case& testCase, const State& state, const Images& actual) {
  // Going backwards lets a later result replace an earlier one.
  Images judged;
  for (std::size_t image = 0; image < judged.size(); ++image)
    judged[image].resize(state.initial()[image].size());
  std::vector<const Element*> wrong;
  for (auto element = state.results().rbegin(); element != state.results().rend(); ++element) {
    const Type type = element->value.type;
    const std::uint64_t replaced = readBits(judged[element->image], element->bit, type);
    const std::uint64_t found = readBits(actual[element->image], element->bit, type);
    writeBits(judged[element->image], element->bit, type, type.mask());
    if (!element->value.accepts((found & ~replaced) | (element->value.bits & replaced)))
      wrong.push_back(&*element);
  }

  std::vector<std::string> messages;
  std::set<unsigned> lines;  // rows repeat over the lanes, so one message for each is enough
  for (auto at = wrong.rbegin(); at != wrong.rend() && messages.size() < kMaxMismatches; ++at) {
    const Element& element = **at;
    if (!lines.insert(element.line).second) continue;
    messages.push_back(describeMismatch(testCase, state, element,
                                        readBits(actual[element.image], element.bit, element.value.type)));
  }
  for (const ImageIndex image : {kLdsImage, kBufferImage}) {
    for (std::size_t at = 0; at < judged[image].size(); ++at) {
      if (((actual[image][at] ^ state.initial()[image][at]) & ~judged[image][at]) == 0) continue;
      messages.push_back(
          testCase.error(testCase.text->title.number,
                         fmt::format("byte {}+{} changed from {:#04x} to {:#04x}, and no result names it",
                                     image == kLdsImage ? "lds" : "buffer", at, state.initial()[image][at],
                                     actual[image][at])));
      break;
    }
  }
  return messages;
}

}  // namespace gcnkit::cases
