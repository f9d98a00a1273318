#include <limits>

#include "harness/harness.h"

using namespace gcnkit;

namespace {

// Every power of two with its neighbours, the small numbers, the limits, and some more.
template <class T>
std::vector<T> divisors(KernelTest& test) {
  using Bits = std::make_unsigned_t<T>;
  std::vector<T> all = test.edgeValues<T>(16);
  all.insert(all.end(),
             {6, 10, 11, 13, 14, 19, 641, static_cast<T>(-1), static_cast<T>(-2), static_cast<T>(-7)});
  for (Bits power = 2; power != 0; power *= 2) {
    for (const Bits near : {power - 1, power, power + 1}) all.push_back(static_cast<T>(near));
    if (std::is_signed_v<T>) all.insert(all.end(), {static_cast<T>(-power), static_cast<T>(1 - power)});
  }
  std::erase(all, 0);
  return all;
}

// A reciprocal's error is largest at the highest multiples of the divisor, and just below them.
template <class T>
std::vector<T> numerators(KernelTest& test, std::size_t count, T divisor, T most) {
  using Bits = std::make_unsigned_t<T>;
  const auto top = static_cast<Bits>(most - most % divisor);
  const auto one = static_cast<Bits>(divisor);
  const auto limit = static_cast<Bits>(most);
  std::vector<T> values;
  for (const Bits edge : {Bits{0}, one - 1, one, top - 1, top, limit - 1, limit, limit + 1, -top, 1 - top}) {
    values.push_back(static_cast<T>(edge));
  }
  for (const T value : test.edgeValues<T>(count - values.size())) values.push_back(value);
  if (std::is_unsigned_v<T>) {
    for (T& value : values) value &= most;
  }
  return values;
}

template <class T>
void check(KernelTest& test, const std::string& kernel, const std::vector<T>& numer, const auto& by,
           const std::vector<T>& divisor) {
  std::vector<T> quotients;
  std::vector<T> remainders;
  for (std::size_t i = 0; i < numer.size(); ++i) {
    quotients.push_back(static_cast<T>(__int128_t{numer[i]} / divisor[i]));  // wide, for -2^31 / -1
    remainders.push_back(static_cast<T>(__int128_t{numer[i]} % divisor[i]));
  }
  const Buffer<T> outputs[] = {Buffer<T>(numer.size()), Buffer<T>(numer.size()), Buffer<T>(numer.size()),
                               Buffer<T>(numer.size())};
  test.launch(kernel, cover(numer.size(), kernel.ends_with("_s") ? 1 : 64), Buffer(numer), by, outputs[0],
              outputs[1], outputs[2], outputs[3]);
  for (int at = 0; at < 4; ++at) test.expect(outputs[at], at % 2 == 0 ? quotients : remainders);
}

template <class T>
void checkBothUnits(KernelTest& test, const std::string& kind, T divisor, const auto& by, T most) {
  check(test, kind + "_v", numerators(test, 64, divisor, most), by, std::vector<T>(64, divisor));
  check(test, kind + "_s", numerators(test, 12, divisor, most), by, std::vector<T>(12, divisor));
}

template <class Magic, class T = decltype(Magic::divisor)>
void sweep(KernelTest& test, const std::string& kind) {
  for (const T divisor : divisors<T>(test)) {
    checkBothUnits(test, kind, divisor, Magic(divisor), std::numeric_limits<T>::max());
  }
}

}  // namespace

KERNEL_TEST(divide, MagicU31) {
  for (const std::uint32_t divisor : divisors<std::uint32_t>(*this)) {
    if (divisor <= 0x80000000) checkBothUnits(*this, "u31", divisor, MagicU31(divisor), 0x7fffffffU);
  }
}

KERNEL_TEST(divide, MagicU32) { sweep<MagicU32>(*this, "u32"); }
KERNEL_TEST(divide, MagicI32) { sweep<MagicI32>(*this, "i32"); }
KERNEL_TEST(divide, MagicU64) { sweep<MagicU64>(*this, "u64"); }

KERNEL_TEST(divide, ByConstants) {
  for (const std::uint32_t divisor : {1U, 2U, 3U, 7U, 10U, 19U, 64U, 65U, 641U, 65535U, 1000003U, 0x7fffffffU,
                                      0x80000000U, 0x80000001U, 0xfffffffeU, 0xffffffffU}) {
    checkBothUnits(*this, "constant", divisor, divisor, 0xffffffffU);
  }
}

KERNEL_TEST(divide, ByEachLanesOwnDivisor) {
  std::vector<std::uint32_t> numer;
  std::vector<std::uint32_t> by;
  std::vector<std::uint32_t> all = divisors<std::uint32_t>(*this);
  for (const std::uint32_t divisor : edgeValues<std::uint32_t>(300)) all.push_back(divisor | 1);
  for (const std::uint32_t divisor : all) {
    for (const std::uint32_t value : numerators(*this, 16, divisor, 0xffffffffU)) numer.push_back(value);
    by.resize(numer.size(), divisor);
  }
  numer.resize(numer.size() / 64 * 64);
  by.resize(numer.size());
  check(*this, "lane_v", numer, Buffer(by), by);
}
