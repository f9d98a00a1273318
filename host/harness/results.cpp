#include "harness/results.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "check/colour.h"
#include "support/files.h"
#include "support/text.h"

namespace gcnkit {

std::string messageOf(const testing::TestPartResult& result) {
  llvm::StringRef message = result.message();
  message.consume_front("Failed\n");
  return message.rtrim().str();
}

void printFailure(const testing::TestPartResult& result) {
  const std::string message = messageOf(result);
  if (message == kSameError) return;
  // The assembler's messages have their own places.
  const bool placed = message.starts_with("Included from ") ||
                      llvm::Regex(": (error|warning): ").match(llvm::StringRef(message).split('\n').first);
  const char* file = result.file_name() != nullptr ? result.file_name() : "gcnkit";
  std::fflush(stdout);
  printMessages(placed ? message + '\n'
                       : fmt::format("{}:{}: error: {}\n", shortened(file).string(),
                                     std::max(result.line_number(), 0), message));
}

std::string summaryOf(const testing::UnitTest& tests) {
  std::vector<std::string> failed;
  for (int index = 0; index < tests.total_test_suite_count(); ++index) {
    const testing::TestSuite& suite = *tests.GetTestSuite(index);
    for (int at = 0; at < suite.total_test_count(); ++at) {
      const testing::TestInfo& test = *suite.GetTestInfo(at);
      if (test.result()->Failed()) failed.push_back(fmt::format("{}.{}", suite.name(), test.name()));
    }
  }
  std::string summary = counted(tests.successful_test_count(), "test") + " passed";
  if (tests.skipped_test_count() != 0) summary += fmt::format(", {} skipped", tests.skipped_test_count());
  if (!failed.empty())
    summary +=
        fmt::format(", {} {}: {}", failed.size(), paint(stdout, Colour::Red, "FAILED"), listed(failed));
  return summary + '\n';
}

}  // namespace gcnkit
