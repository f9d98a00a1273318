#include "cli/launch/generate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "cli/launch/numbers.h"
#include "harness/inputs.h"
#include "support/counts.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using enum ValueType::Kind;
using Words = std::span<const std::string_view>;

template <class T>
void setEachAs(NpyArray& array, const auto& bitsAt) {
  for (std::size_t index = 0, count = array.count(); index < count; ++index) {
    const auto bits = static_cast<T>(bitsAt(index));
    std::memcpy(array.bytes.data() + index * sizeof bits, &bits, sizeof bits);
  }
}

void setEach(NpyArray& array, const auto& bitsAt) {
  if (array.type.bytes == 1) setEachAs<std::uint8_t>(array, bitsAt);
  if (array.type.bytes == 2) setEachAs<std::uint16_t>(array, bitsAt);
  if (array.type.bytes == 4) setEachAs<std::uint32_t>(array, bitsAt);
  if (array.type.bytes == 8) setEachAs<std::uint64_t>(array, bitsAt);
}

void setZeros(NpyArray& /*array*/, Words /*words*/, Inputs& /*random*/) {}

void setFill(NpyArray& array, Words words, Inputs& /*random*/) {
  setEach(array, [bits = parseNumber(words[0], array.type)](std::size_t) { return bits; });
}

void setRange(NpyArray& array, Words words, Inputs& /*random*/) {
  const std::string_view start = words.empty() ? "0" : words[0];
  const std::string_view step = words.size() < 2 ? "1" : words[1];
  if (array.type.kind == Float) {
    return setEach(array, [&, first = parseReal(start), by = parseReal(step)](std::size_t index) {
      return array.type.bitsOfReal(first + by * static_cast<double>(index));
    });
  }
  setEach(array,
          [first = parseNumber(start, array.type), by = parseNumber(step, ValueType::of<std::int64_t>())](
              std::size_t index) { return first + by * index; });
}

void setRandom(NpyArray& array, Words words, Inputs& random) {
  const ValueType type = array.type;
  if (type.kind == Float) {
    const double low = words.empty() ? 0 : parseReal(words[0]);
    const double high = words.empty() ? 1 : parseReal(words[1]);
    if (!std::isfinite(low) || !std::isfinite(high) || low > high)
      throw InputError("the bounds must be finite and in order");
    return setEach(array, [&](std::size_t) { return type.bitsOfReal(random.between(low, high)); });
  }
  if (words.empty()) return setEach(array, [&](std::size_t) { return random.randomBits(); });
  // With the sign bit flipped, signed numbers are in the order of unsigned ones.
  const std::uint64_t flip = type.kind == Signed ? std::uint64_t{1} << (8 * type.bytes - 1) : 0;
  const std::uint64_t low = parseNumber(words[0], type) ^ flip;
  const std::uint64_t high = parseNumber(words[1], type) ^ flip;
  if (low > high) throw InputError("the bounds must be in order");
  setEach(array, [&](std::size_t) { return random.between(low, high) ^ flip; });
}

void setEdges(NpyArray& array, Words /*words*/, Inputs& random) {
  setEach(array, [&](std::size_t) { return random.edgeBits(array.type); });
}

struct Generator {
  std::string_view form;
  std::vector<std::size_t> wordCounts;  // after the shape
  void (*set)(NpyArray&, Words, Inputs&);
};

const Generator kGenerators[] = {{"zeros:SHAPE", {0}, setZeros},
                                 {"fill:SHAPE:VALUE", {1}, setFill},
                                 {"range:SHAPE[:START[:STEP]]", {0, 1, 2}, setRange},
                                 {"random:SHAPE[:LOW:HIGH]", {0, 2}, setRandom},
                                 {"edges:SHAPE", {0}, setEdges}};

NpyArray zeros(ValueType type, const std::vector<std::size_t>& shape, std::size_t mostBytes) {
  std::size_t bytes = type.bytes;
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes) || bytes > mostBytes) {
      throw InputError(fmt::format("it is larger than the {} bytes that there is room for", mostBytes));
    }
  }
  return {.type = type, .shape = shape, .bytes = std::vector<std::byte>(bytes)};
}

}  // namespace

NpyArray generate(std::string_view recipe, ValueType type, std::uint64_t seed, std::size_t mostBytes) {
  const std::vector<std::string_view> words = splitAt(recipe, ':');
  std::string forms;
  for (const Generator& generator : kGenerators) {
    forms += fmt::format("{}, ", generator.form);
    if (splitAt(generator.form, ':').front() != words.front()) continue;
    if (words.size() < 2 || std::ranges::count(generator.wordCounts, words.size() - 2) == 0)
      throw InputError(fmt::format("the form is {}", generator.form));
    std::vector<std::size_t> shape;
    // In a shape, x parts the axes, so a size is never hex.
    for (const std::string_view extent : splitAt(words[1], 'x'))
      shape.push_back(parseCount(extent, 0, INT64_MAX, "a size"));
    if (shape.size() > 1 && std::ranges::count(shape, 0) > 0)
      throw InputError("a shape is in decimal, and no axis of several is 0");
    NpyArray array = zeros(type, shape, mostBytes);
    Inputs random(seed);
    generator.set(array, Words(words).subspan(2), random);
    return array;
  }
  if (words.size() > 1)
    throw InputError(fmt::format("'{}' is neither a type nor one of {}", words.front(),
                                 forms.substr(0, forms.size() - 2)));
  const std::vector<std::string_view> numbers = splitAt(recipe, ',');
  NpyArray array = zeros(type, {numbers.size()}, mostBytes);
  setEach(array, [&](std::size_t index) { return parseNumber(numbers[index], type); });
  return array;
}

}  // namespace gcnkit::cli
