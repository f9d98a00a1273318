#include "harness/inputs.h"

#include <iterator>

namespace gcnkit {

// SplitMix64.
std::uint64_t Inputs::randomBits() {
  std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

std::uint64_t Inputs::upTo(std::uint64_t most) {
  return static_cast<std::uint64_t>((randomBits() * (__uint128_t{most} + 1)) >> 64);
}

std::uint64_t Inputs::edgeBits(ValueType type) {
  const unsigned width = 8 * type.bytes;
  const std::uint64_t choice = upTo(3);
  if (choice == 0) return randomBits();
  if (type.kind == ValueType::Kind::Float) return edgeFloatBits(width);
  const std::uint64_t length = upTo(width - 1);
  if (choice == 1) return randomBits() >> (63 - length);
  const std::uint64_t nearPower = (std::uint64_t{1} << length) + upTo(2) - 1;
  return choice == 2 ? nearPower : -nearPower;
}

std::uint64_t Inputs::edgeFloatBits(unsigned width) {
  const unsigned fractionBits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const std::uint64_t smallestNormal = std::uint64_t{1} << fractionBits;
  const std::uint64_t infinity = (std::uint64_t{1} << (width - 1)) - smallestNormal;
  const std::uint64_t one = (infinity >> 1) & infinity;
  const std::uint64_t sign = upTo(1) << (width - 1);
  // Values of like size, from 1/16 to 16, whose sums round and cancel.
  if (upTo(2) == 0) return sign | (one - 4 * smallestNormal + upTo(8 * smallestNormal));
  const std::uint64_t edges[] = {
      0,   1,       smallestNormal - 1, smallestNormal, one - 1,
      one, one + 1, infinity - 1,       infinity,       infinity + smallestNormal / 2};
  return sign | edges[upTo(std::size(edges) - 1)];
}

}  // namespace gcnkit
