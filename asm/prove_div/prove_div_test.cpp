// With `--set divisor=D`, proves a division macro (`--set macro=NAME`, magic_u32 by default) for every
// numerator in its range. `--set divisors=N` proves N of them, from D to the largest in equal ratios, and
// `--set lanes_log2=18` gives a card enough to do. Without a divisor, tries the two ends of each macro's
// range.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "harness/harness.h"
#include "target/input_error.h"

using namespace gcnkit;

namespace {

using u32 = std::uint32_t;

constexpr std::int64_t k2To31 = std::int64_t{1} << 31;

// The numerators first, first + step, and so on, which have one sign.
struct Numerators {
  std::int64_t first, step, count;
};

struct Macro {
  std::string_view name;
  std::int64_t leastDivisor, mostDivisor;
  std::vector<Numerators> ranges;
  Argument (*constants)(std::int64_t divisor);
};

template <class By, class Divisor = u32>
Argument constantsOf(std::int64_t divisor) {
  return Argument(By(static_cast<Divisor>(divisor)));
}

const Macro kMacros[] = {
    {"magic_u31", 1, k2To31, {{0, 1, k2To31}}, constantsOf<MagicU31>},
    {"magic_u32", 1, 0xffffffff, {{0, 1, 2 * k2To31}}, constantsOf<MagicU32>},
    {"magic_i32",
     -k2To31,
     k2To31 - 1,
     {{0, 1, k2To31}, {-1, -1, k2To31}},
     constantsOf<MagicI32, std::int32_t>},
    {"const_u32", 1, 0xffffffff, {{0, 1, 2 * k2To31}}, constantsOf<u32>},
    {"lane_u32", 1, 0xffffffff, {{0, 1, 2 * k2To31}}, constantsOf<u32>},
};

constexpr u32 kLanes = 2048;

// What each lane starts from and ends with. Many launches share these, since fresh memory is slow.
struct Lanes {
  explicit Lanes(u32 count) : n(count), q(count), r(count), numer(n), quot(q), rem(r) {}

  std::vector<u32> n, q, r;
  Buffer<u32> numer, quot, rem;
};

// `range.count` is a multiple of the number of lanes.
void check(KernelTest& test, const Macro& macro, std::int64_t divisor, const Numerators& range, Lanes& all) {
  const auto lanes = static_cast<u32>(all.n.size());
  const auto steps = static_cast<u32>(range.count / lanes);
  for (std::int64_t lane = 0; lane < lanes; ++lane) {
    const std::int64_t n = range.first + lane * steps * range.step;
    all.n[lane] = n;
    all.q[lane] = n / divisor;
    all.r[lane] = n % divisor;
  }
  all.numer.write(0, all.n);
  all.quot.write(0, all.q);
  all.rem.write(0, all.r);
  const auto step = static_cast<int>(range.step);
  test.launch(macro.name, cover(lanes, 64), all.numer, all.quot, all.rem, macro.constants(divisor), steps,
              step, static_cast<u32>(step * std::abs(divisor)), divisor < 0 ? -step : step);

  const std::vector<u32> last = all.numer.read();
  const std::vector<u32> lastQuot = all.quot.read();
  const std::vector<u32> lastRem = all.rem.read();
  const auto widen = [&](u32 word) {
    return macro.leastDivisor < 0 ? static_cast<int>(word) : std::int64_t{word};
  };
  for (u32 lane = 0; lane < lanes; ++lane) {
    const std::int64_t n = widen(last[lane]);
    if (lastQuot[lane] == static_cast<u32>(n / divisor) && lastRem[lane] == static_cast<u32>(n % divisor))
      continue;
    using std::to_string;
    test.fail(to_string(n) + " / " + to_string(divisor) + " gave " + to_string(widen(lastQuot[lane])) +
              " remainder " + to_string(widen(lastRem[lane])) + ", expected " + to_string(n / divisor) +
              " remainder " + to_string(n % divisor));
  }
  test.expect(all.numer, [&](std::size_t lane) { return all.n[lane] + (steps - 1) * step; });
}

void prove(KernelTest& test, const Macro& macro, std::int64_t divisor, Lanes& lanes) {
  const std::int64_t part = std::min<std::int64_t>(std::ssize(lanes.n) << 14, macro.ranges[0].count);
  if (macro.name == "const_u32") test.define("DIVISOR", divisor);
  const std::int64_t total = macro.ranges[0].count * std::ssize(macro.ranges);
  const std::string label = std::string(macro.name) + " / " + std::to_string(divisor) + ", " +
                            std::to_string(total) + " numerators";
  double done = 0;
  for (const auto& [first, step, count] : macro.ranges) {
    for (std::int64_t at = 0; at < count; at += part) {
      check(test, macro, divisor, {first + at * step, step, part}, lanes);
      test.progress(label, (done += static_cast<double>(part)) / static_cast<double>(total));
    }
  }
}

// Rising divisors, none of them 0. There are fewer than `count` only if the range has fewer.
std::vector<std::int64_t> spread(std::int64_t first, std::int64_t last, std::int64_t count) {
  std::vector<std::int64_t> divisors{first};
  while (--count > 0 && divisors.back() < last) {
    const auto from = static_cast<double>(std::max<std::int64_t>(divisors.back(), 1));
    const std::int64_t next =
        std::llround(from * std::pow(static_cast<double>(last) / from, 1 / static_cast<double>(count)));
    divisors.push_back(std::clamp(next, divisors.back() + 1, last));
  }
  return divisors;
}

void tryTheEnds(KernelTest& test, const Macro& macro) {
  constexpr std::int64_t kEnd = 16 * kLanes;
  Lanes lanes(kLanes);
  for (const auto& [first, step, count] : macro.ranges) {
    const std::int64_t divisor = macro.leastDivisor < 0 ? -7 : 7;
    check(test, macro, divisor, {first, step, kEnd}, lanes);
    check(test, macro, divisor, {first + (count - kEnd) * step, step, kEnd}, lanes);
  }
}

}  // namespace

KERNEL_TEST(prove_div, ConsecutiveNumerators) {
  if (!setting("divisor")) {
    for (const Macro& macro : kMacros) tryTheEnds(*this, macro);
    return;
  }
  const std::string name = setting("macro").value_or("magic_u32");
  std::string known;
  for (const Macro& macro : kMacros) {
    known += " " + std::string(macro.name);
    if (macro.name != name) continue;
    const std::int64_t divisor = number("divisor", macro.leastDivisor, macro.mostDivisor).value_or(0);
    if (divisor == 0) throw InputError("the divisor is 0");
    const std::int64_t count = number("divisors", 1, 1'000'000).value_or(1);
    Lanes lanes(1U << number("lanes_log2", 6, 22).value_or(std::countr_zero(kLanes)));
    for (const std::int64_t each : spread(divisor, macro.mostDivisor, count))
      prove(*this, macro, each, lanes);
    return;
  }
  throw InputError("there is no macro '" + name + "' to prove; the choices are" + known);
}
