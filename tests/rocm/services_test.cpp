#include "services.h"

#include <sstream>
#include <thread>

#include "hip/support.h"

namespace gcnkit {
namespace {

using Hipcc = EveryDevice;
using HipccOnTheEmulator = OnTheEmulator<EveryDevice>;

TEST_F(Hipcc, EveryWorkItemOfSeveralThreadsPrintsOnce) {
  constexpr int kGroups = 6, kGroupSize = 200, kThreads = 2;
  const auto print = [](int device) {
    ASSERT_OK(hipSetDevice(device));
    const DeviceArray<int> lengths(kGroups * kGroupSize);
    services::printNumbers(kGroups, kGroupSize, lengths);
    for (int index = 0; const int length : lengths.values())
      ASSERT_EQ(length, std::to_string(index++).size() + 1);
  };
  forEachDevice(
      [&] {
        int device = 0;
        ASSERT_OK(hipGetDevice(&device));
        std::istringstream lines(printed([&] {
          std::vector<std::jthread> threads;
          while (threads.size() < kThreads) threads.emplace_back(print, device);
        }));
        std::vector<int> counts(kGroups * kGroupSize);
        for (int number = 0; lines >> number;) ++counts.at(number);
        EXPECT_THAT(counts, testing::Each(kThreads));
      },
      HIPCC_TARGETS);
}

TEST_F(Hipcc, PrintfConvertsAsOnTheHostAndSpansPackets) {
  const std::string text(300, 't');
  forEachDevice(
      [&] {
        const DeviceArray<char> onDevice({text.c_str(), text.c_str() + text.size() + 1});
        const std::string line = printed([&] {
          services::printConversions(onDevice);
          EXPECT_OK(hipDeviceSynchronize());
        });
        EXPECT_EQ(line, "+5 0x1ff 18446744073709551615 1.234e+03 cu|" + text + "|z  %\n");
      },
      HIPCC_TARGETS);
}

TEST_F(HipccOnTheEmulator, AFailedAssertIsPrintedAndLeavesTheDeviceUsable) {
  forEachDevice(
      [] {
        EXPECT_THAT(said([] { services::assertPositive(0); }),
                    testing::ContainsRegex("services.hip:[0-9]+: .*assertPositive.* `value > 0' failed"));
        EXPECT_EQ(hipDeviceSynchronize(), hipErrorLaunchFailure);
        services::assertPositive(1);
        EXPECT_OK(hipDeviceSynchronize());
      },
      HIPCC_TARGETS);
}

}  // namespace
}  // namespace gcnkit
