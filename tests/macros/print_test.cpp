#include "harness/print.h"

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "check/kernel_prints.h"
#include "harness/harness.h"
#include "harness/run.h"
#include "target/input_error.h"

using namespace gcnkit;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::ThrowsMessage;

namespace {

using Word = std::uint32_t;

// Lanes print in no set order.
std::multiset<Word> numbersIn(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<Word>(stream), {}};
}

Word identity(std::size_t index) { return index; }

}  // namespace

KERNEL_TEST(print, Conversions) {
  PrintCapture printed;
  launch("conversions", {1, 1}, -2, 3.14159F, std::int64_t{-5'000'000'000}, 1e100);
  EXPECT_EQ(printed.text,
            "-2 4294967294 0xff  3.14|A  |-7%\n-5000000000; \"1.000e+100\", 1.500000\t-1 0.5\nno values\n");
}

KERNEL_TEST(print, OnceFromEachActiveLaneOfEachLaunch) {
  std::multiset<Word> odd;
  for (Word id = 1; id < 300; id += 2) odd.insert(id);
  for (int repeat = 0; repeat < 2; ++repeat) {
    const Buffer<Word> out(300);
    PrintCapture printed;
    launch("odd_ids", {3, 100}, out);
    EXPECT_EQ(numbersIn(printed.text), odd);
    expect(out, identity);
  }
}

KERNEL_TEST(print, CountsWhatDoesNotFit) {
  constexpr Word kRecords = 16384;
  PrintCapture printed;
  const Buffer<Word> out(2 * kRecords + 256);
  launch("odd_ids", cover(out.size()), out);
  EXPECT_EQ(numbersIn(printed.text).size(), kRecords);
  EXPECT_THAT(printed.text, testing::EndsWith("[128 more prints did not fit; raise gcnkit_print_records]\n"));
}

KERNEL_TEST(print, Assertions) {
  PrintCapture printed;
  const Buffer<Word> out(70);
  const auto run = [&](const Grid& grid, Word limit) {
    return [=, this, &out] { launch("bounded", grid, out, limit); };
  };
  EXPECT_THAT(run({1, 71}, 70),
              ThrowsMessage<TestFailure>(AllOf(HasSubstr("in 1 lane:"), HasSubstr("70 is not below 70"),
                                               ContainsRegex("print.s:38"))));
  EXPECT_EQ(printed.text, std::string(71, '.'));
  EXPECT_THAT(run({1, 2}, 5),
              ThrowsMessage<TestFailure>(AllOf(HasSubstr("print.s:39: error: the assertion does not hold"),
                                               testing::Not(ContainsRegex("error.*error|note")))));
  EXPECT_THAT(run({20, 1024}, 0), ThrowsMessage<TestFailure>(HasSubstr("in 20480 lanes:")));
  run({1, 70}, 70)();
  expect(out, identity);
}

KERNEL_TEST(print, ValuesMustMatchTheFormat) {
  const auto run = [&] { launch("too_few_values", {1, 1}); };
  EXPECT_THAT(run, ThrowsMessage<TestFailure>(HasSubstr("takes 3 32-bit values, and is given 2")));
}

TEST(FormatWords, RefusesWhatIsNotANumber) {
  const std::vector<Word> one{1};
  for (const char* format : {"%s", "%n", "%*d", "%1$d", "%1000d", "%"}) {
    EXPECT_THAT([&] { formatWords(format, one); }, ThrowsMessage<InputError>(HasSubstr("cannot print")))
        << format;
  }
  EXPECT_EQ(formatWords("%.999lf", std::vector<Word>{0xffffffff, 0xffefffff}).size(), 1 + 309 + 1 + 999);
}
