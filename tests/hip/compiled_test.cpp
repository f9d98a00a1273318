#include "compiled.h"

#include <numeric>
#include <thread>

#include "support.h"

namespace gcnkit {
namespace {

using Compiled = EveryDevice;
using CompiledOnTheEmulator = OnTheEmulator<EveryDevice>;

std::vector<int> counting(unsigned count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

TEST_F(Compiled, ChevronsPassTheShapeTheStreamAndTheArguments) {
  forEachDevice([] {
    hipStream_t stream = nullptr;
    ASSERT_OK(hipStreamCreate(&stream));
    const DeviceArray<double> out(2 * 3 * 2 * 5 * 4 * 3);
    compiled::numberItems({2, 3, 2}, {5, 4, 3}, stream, {3, 0.5}, out);
    ASSERT_OK(hipGetLastError());
    ASSERT_OK(hipStreamSynchronize(stream));
    for (int index = 0; const double value : out.values()) ASSERT_EQ(value, 3 * index++ + 0.5);
    ASSERT_OK(hipStreamDestroy(stream));
  });
}

TEST_F(Compiled, DynamicLdsIsSharedByAWorkgroup) {
  forEachDevice([] {
    const auto values = counting(200);
    const DeviceArray<int> array(values);
    compiled::reverse(array, values.size());
    EXPECT_EQ(array.values(), std::vector(values.rbegin(), values.rend()));
  });
}

TEST_F(Compiled, TheOldLaunchCallsAndTheExtendedOne) {
  const DeviceArray<int> array(counting(3));
  int* pointer = array;
  unsigned count = 3;
  ASSERT_OK(hipConfigureCall(1, count, count * sizeof(int), nullptr));
  ASSERT_OK(hipSetupArgument(&count, sizeof count, 8));
  ASSERT_OK(hipSetupArgument(static_cast<void*>(&pointer), sizeof pointer, 0));
  ASSERT_OK(hipLaunchByPtr(compiled::reverseKernel()));
  EXPECT_THAT(array.values(), ElementsAre(3, 2, 1));

  hipEvent_t start = nullptr, stop = nullptr;
  ASSERT_OK(hipEventCreate(&start));
  ASSERT_OK(hipEventCreate(&stop));
  void* arguments[] = {static_cast<void*>(&pointer), &count};
  ASSERT_OK(hipExtLaunchKernel(compiled::reverseKernel(), 1, count, arguments, 12, nullptr, start, stop, 0));
  EXPECT_THAT(array.values(), ElementsAre(1, 2, 3));
  float milliseconds = 0;
  ASSERT_OK(hipEventElapsedTime(&milliseconds, start, stop));
  EXPECT_GT(milliseconds, 0);
  EXPECT_OK(hipEventDestroy(start));
  EXPECT_OK(hipEventDestroy(stop));
}

TEST_F(Compiled, EachDeviceHasItsOwnVariablesAndAllShareAManagedOne) {
  EXPECT_EQ(compiled::counter(), 7);
  int added = 0;
  forEachDevice([&] {
    added += 10;
    ASSERT_OK(hipMemcpyToSymbol(compiled::table(), &added, sizeof added, 3 * sizeof added));
    compiled::addTable();
    int total = 0;
    ASSERT_OK(hipMemcpyFromSymbol(&total, compiled::total(), sizeof total));
    EXPECT_EQ(total, 100 + 1 + 2 + 3 + added);
    EXPECT_EQ(compiled::counter(), total);
  });
  std::size_t bytes = 0;
  void* address = nullptr;
  ASSERT_OK(hipGetSymbolSize(&bytes, compiled::table()));
  EXPECT_EQ(bytes, compiled::kTableSize * sizeof(int));
  ASSERT_OK(hipGetSymbolAddress(&address, compiled::table()));
  ASSERT_OK(hipMemcpyDtoH(&added, address, sizeof added));
  EXPECT_EQ(added, 1);
  EXPECT_EQ(hipMemcpyToSymbol(compiled::table(), &added, sizeof added, bytes - 1), hipErrorInvalidValue);
  EXPECT_EQ(hipGetSymbolAddress(&address, static_cast<const void*>(&bytes)), hipErrorInvalidSymbol);
}

TEST_F(Compiled, BufferedPrintfAgreesWithTheHosts) {
  forEachDevice([] {
    const DeviceArray<char> word({'w', 'o', 'r', 'd', '\0'});
    const std::string text = printed([&] {
      compiled::printBuffered(word);
      EXPECT_OK(hipDeviceSynchronize());
    });
    EXPECT_EQ(text, "-3| 1.50|word  |10000000000|ff|  z|%\nword");
  });
}

TEST_F(Compiled, AttributesAndOccupancyFollowTheKernel) {
  forEachDevice([] {
    const void* kernel = compiled::reverseKernel();
    hipFuncAttributes attributes{};
    ASSERT_OK(hipFuncGetAttributes(&attributes, kernel));
    EXPECT_EQ(attributes.maxThreadsPerBlock, 256);
    EXPECT_EQ(attributes.sharedSizeBytes, 0);
    const int lds = attributes.maxDynamicSharedSizeBytes;
    EXPECT_OK(hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, lds));

    // With few registers, HIP counts 2,048 work-items to a compute unit or workgroup processor.
    int blocks = 0, gridSize = 0, blockSize = 0;
    ASSERT_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 256, 0));
    EXPECT_EQ(blocks, 8);
    ASSERT_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 256, lds / 4));
    EXPECT_EQ(blocks, 4);
    ASSERT_OK(hipOccupancyMaxPotentialBlockSize(&gridSize, &blockSize, kernel, 0, 128));
    EXPECT_EQ(blockSize, 128);
    EXPECT_EQ(gridSize, 16 * currentProperties().multiProcessorCount);
  });
}

TEST_F(Compiled, ThreadsShareTheFirstLaunchOnEachDevice) {
  std::vector<std::jthread> threads;
  while (threads.size() < 4) {
    threads.emplace_back([] {
      forEachDevice([] {
        const DeviceArray<double> out(64 * 400);  // enough for the emulator to start threads of its own
        compiled::numberItems(400, 64, hipStreamPerThread, {1, 0}, out);
        EXPECT_OK(hipStreamSynchronize(hipStreamPerThread));
        EXPECT_EQ(out.values().back(), 64 * 400 - 1);
      });
    });
  }
}

TEST_F(CompiledOnTheEmulator, BadCallsGetHipsCodes) {
  int unknown = 0;
  EXPECT_EQ(hipLaunchKernel(&unknown, 1, 1, nullptr, 0, nullptr), hipErrorInvalidDeviceFunction);
  EXPECT_EQ(hipLaunchKernel(compiled::table(), 1, 1, nullptr, 0, nullptr), hipErrorInvalidDeviceFunction);
  EXPECT_EQ(hipLaunchByPtr(compiled::reverseKernel()), hipErrorMissingConfiguration);
  EXPECT_THAT(said([] { compiled::reverse(nullptr, 257); }), HasSubstr("limit of 256"));
  EXPECT_EQ(hipGetLastError(), hipErrorLaunchFailure);
}

TEST_F(CompiledOnTheEmulator, AKernelCannotHurtTheHostThroughHostcalls) {
  const auto expectStopped = [](unsigned service, bool loop, const char* words) {
    EXPECT_THAT(said([&] { compiled::callHost(service, loop); }), HasSubstr(words));
    EXPECT_EQ(hipDeviceSynchronize(), hipErrorLaunchFailure);
  };
  expectStopped(1, false, "call a function");
  expectStopped(2, false, "damaged its hostcall buffer");  // the middle of a message that never began
  expectStopped(2, true, "damaged its hostcall buffer");
  expectStopped(99, false, "service 99");
}

TEST_F(CompiledOnTheEmulator, AKernelCannotHurtTheHostThroughAFormat) {
  for (const std::string format : {"a%n%s%s%s%s", "a%", "a%9999999999999999999$d", "a%hhhhd"}) {
    const DeviceArray<char> word({format.c_str(), format.c_str() + format.size() + 1});
    EXPECT_THAT(printed([&] { compiled::printBuffered(word); }), testing::EndsWith("%\na"));
  }
}

}  // namespace
}  // namespace gcnkit
