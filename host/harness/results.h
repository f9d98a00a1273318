#pragma once

#include <string>
#include <string_view>

namespace testing {
class TestPartResult;
class UnitTest;
}  // namespace testing

// GoogleTest's results, as the harness words them.
namespace gcnkit {

// The failure of a test whose cause has been shown for another. It is not printed.
inline constexpr std::string_view kSameError = "the same error as above";

std::string messageOf(const testing::TestPartResult& result);
// In the compiler's form.
void printFailure(const testing::TestPartResult& result);
// One line, which names the tests that failed.
std::string summaryOf(const testing::UnitTest& tests);

}  // namespace gcnkit
