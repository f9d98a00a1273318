#include <array>
#include <map>
#include <numeric>
#include <random>
#include <thread>

#include "object/assembler.h"
#include "support.h"
#include "support/files.h"
#include "support/scratch_folder.h"

// As hip_ext.h declares them.
#if HIP_VERSION_MAJOR >= 6
extern "C" {
#endif
hipError_t hipExtModuleLaunchKernel(hipFunction_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t,
                                    size_t, hipStream_t, void**, void**, hipEvent_t, hipEvent_t, uint32_t);
hipError_t hipHccModuleLaunchKernel(hipFunction_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t,
                                    size_t, hipStream_t, void**, void**, hipEvent_t, hipEvent_t);
#if HIP_VERSION_MAJOR >= 6
}
#endif

namespace gcnkit {
namespace {

constexpr unsigned kLanes = 64;
using Words = std::array<std::uint32_t, kLanes>;

Words marked(std::uint32_t value) {
  Words words{};
  for (unsigned i = 0; i < kLanes; ++i) words[i] = i ^ value;
  return words;
}

const std::vector<std::byte>& kernelsFor(const std::string& target) {
  static std::map<std::string, std::vector<std::byte>> built;
  auto& code = built[target];
  if (code.empty()) {
    code = assemble(GCNKIT_SOURCE_DIR "/tests/hip/kernels.s",
                    {.target = TargetId::parse(target), .wave64 = true})
               .codeObject;
  }
  return code;
}

hipError_t launchMark(hipFunction_t function, std::uint32_t value, void* out, hipStream_t stream = nullptr) {
  void* parameters[] = {&value, static_cast<void*>(&out)};
  return hipModuleLaunchKernel(function, 1, 1, 1, kLanes, 1, 1, 0, stream, parameters, nullptr);
}

hipError_t launchByExtra(hipFunction_t function, void* arguments, std::size_t size) {
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  return hipModuleLaunchKernel(function, 1, 1, 1, kLanes, 1, 1, 0, nullptr, nullptr, extra);
}

Words wordsAt(const void* pointer) {
  Words words{};
  EXPECT_OK(hipMemcpy(words.data(), pointer, sizeof words, hipMemcpyDeviceToHost));
  return words;
}

// What holds on a card too.
class Hip : public testing::Test {
 protected:
  void SetUp() override { open(0); }
  void TearDown() override { close(); }

  void open(int device) {
    ASSERT_OK(hipSetDevice(device));
    ASSERT_OK(hipModuleLoadData(&module, kernelsFor(propertiesOf(device).gcnArchName).data()));
    ASSERT_OK(hipModuleGetFunction(&mark, module, "mark"));
    ASSERT_OK(hipMalloc(&out, sizeof(Words)));
  }
  void close() {
    EXPECT_OK(hipFree(out));
    EXPECT_OK(hipModuleUnload(module));
  }
  void forEachDevice(const std::function<void()>& check) {
    for (int device = 0; device < deviceCount(); ++device) {
      SCOPED_TRACE(propertiesOf(device).gcnArchName);
      close();
      open(device);
      check();
    }
  }
  hipFunction_t function(const char* name) const {
    hipFunction_t found = nullptr;
    EXPECT_OK(hipModuleGetFunction(&found, module, name));
    return found;
  }

  hipModule_t module = nullptr;
  hipFunction_t mark = nullptr;
  void* out = nullptr;
};

using Emulator = OnTheEmulator<Hip>;

TEST_F(Hip, AttributesAgreeWithProperties) {
  for (int device = 0; device < deviceCount(); ++device) {
    const hipDeviceProp_t p = propertiesOf(device);
    const std::pair<hipDeviceAttribute_t, int> expected[] = {
        {hipDeviceAttributeWarpSize, p.major >= 10 ? 32 : 64},
        {hipDeviceAttributeMaxThreadsPerBlock, 1024},
        {hipDeviceAttributeMultiprocessorCount, p.multiProcessorCount},
        {hipDeviceAttributeMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
        {hipDeviceAttributeMaxGridDimY, p.maxGridSize[1]}};
    for (const auto& [attribute, value] : expected) {
      int found = 0;
      EXPECT_OK(hipDeviceGetAttribute(&found, attribute, device));
      EXPECT_EQ(found, value) << p.gcnArchName << " attribute " << attribute;
    }
    EXPECT_THAT(p.gcnArchName,
                testing::StartsWith("gfx" + std::to_string(p.major) + std::to_string(p.minor)));
  }
  int value = 0;
  EXPECT_EQ(hipDeviceGetAttribute(&value, hipDeviceAttributeVendorSpecificBegin, 0), hipErrorInvalidValue);
  EXPECT_EQ(hipDeviceGetAttribute(&value, hipDeviceAttributeWarpSize, deviceCount()), hipErrorInvalidDevice);
  EXPECT_EQ(hipSetDevice(-1), hipErrorInvalidDevice);
}

TEST_F(Hip, LastErrorBelongsToAThreadAndIsClearedByReading) {
  ASSERT_EQ(hipMalloc(nullptr, 1), hipErrorInvalidValue);
  std::thread([] { EXPECT_OK(hipPeekAtLastError()); }).join();
  EXPECT_EQ(hipPeekAtLastError(), hipErrorInvalidValue);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidValue);
  EXPECT_OK(hipGetLastError());
  EXPECT_STREQ(hipGetErrorName(hipErrorNoBinaryForGpu), "hipErrorNoBinaryForGpu");
}

TEST_F(Hip, LaunchesByKernelParamsAndByExtra) {
  forEachDevice([&] {
    ASSERT_OK(launchMark(mark, 0x1200, out));
    EXPECT_EQ(wordsAt(out), marked(0x1200));
    struct {
      std::uint32_t value;
      void* out;
    } arguments{0x3400, out};
    ASSERT_OK(launchByExtra(mark, &arguments, sizeof arguments));
    EXPECT_EQ(wordsAt(out), marked(0x3400));
  });
}

TEST_F(Hip, ExtendedLaunchCountsWorkItemsAndRecordsEvents) {
  hipEvent_t start = nullptr, stop = nullptr;
  ASSERT_OK(hipEventCreate(&start));
  ASSERT_OK(hipEventCreate(&stop));
  float milliseconds = -1;
  EXPECT_EQ(hipEventElapsedTime(&milliseconds, start, stop), hipErrorInvalidHandle);
  ASSERT_OK(hipMemset(out, 0, sizeof(Words)));
  std::uint32_t value = 0x100;
  void* parameters[] = {&value, static_cast<void*>(&out)};
  ASSERT_OK(
      hipExtModuleLaunchKernel(mark, 3, 1, 1, kLanes, 1, 1, 0, nullptr, parameters, nullptr, start, stop, 0));
  ASSERT_OK(hipEventSynchronize(stop));
  EXPECT_EQ(wordsAt(out), (Words{0x100, 0x101, 0x102}));
  ASSERT_OK(hipEventElapsedTime(&milliseconds, start, stop));
  EXPECT_GT(milliseconds, 0);
  value = 0x200;
  ASSERT_OK(hipHccModuleLaunchKernel(mark, 2, 1, 1, kLanes, 1, 1, 0, nullptr, parameters, nullptr, nullptr,
                                     nullptr));
  EXPECT_EQ(wordsAt(out), (Words{0x200, 0x201, 0x102}));
  EXPECT_OK(hipEventDestroy(start));
  EXPECT_OK(hipEventDestroy(stop));
}

TEST_F(Hip, EveryDeviceReachesPinnedManagedAndRegisteredMemory) {
  alignas(4096) static Words own;
  std::array<void*, 3> hosts{nullptr, nullptr, &own};
  ASSERT_OK(hipHostMalloc(&hosts[0], sizeof(Words), hipHostMallocPortable));
  ASSERT_OK(hipMallocManaged(&hosts[1], sizeof(Words)));
  ASSERT_OK(hipHostRegister(&own, sizeof own, hipHostRegisterPortable));
  std::uint32_t value = 0;
  forEachDevice([&] {
    for (void* host : hosts) {
      void* device = nullptr;
      ASSERT_OK(hipHostGetDevicePointer(&device, host, 0));
      ASSERT_OK(launchMark(mark, value += 0x100, device));
      ASSERT_OK(hipDeviceSynchronize());
      EXPECT_EQ(*static_cast<Words*>(host), marked(value));
    }
  });
  hipPointerAttribute_t attributes{};
  ASSERT_OK(hipPointerGetAttributes(&attributes, hosts[1]));
  EXPECT_TRUE(attributes.isManaged);
  EXPECT_EQ(attributes.device, 0);
  EXPECT_OK(hipHostFree(hosts[0]));
  EXPECT_OK(hipFree(hosts[1]));
  EXPECT_OK(hipHostUnregister(&own));
  EXPECT_EQ(hipHostUnregister(&own), hipErrorHostMemoryNotRegistered);
}

TEST_F(Hip, ModuleVariablesHoldTheirInitialValueAndCanBeWritten) {
  hipDeviceptr_t table = nullptr;
  std::size_t bytes = 0;
  ASSERT_OK(hipModuleGetGlobal(&table, &bytes, module, "table"));
  ASSERT_EQ(bytes, sizeof(Words));
  EXPECT_THAT(wordsAt(table), testing::Each(7));
  ASSERT_OK(launchMark(mark, 0x500, table));
  EXPECT_EQ(wordsAt(table), marked(0x500));
}

TEST_F(Hip, RandomCopiesAndFillsSucceedExactlyWhenTheyFit) {
  std::array<std::uint8_t, sizeof(Words)> model{}, source{}, found{};
  std::iota(source.begin(), source.end(), 1);
  ASSERT_OK(hipMemset(out, 0, model.size()));
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  said([&] {
    for (int round = 0; round < 300; ++round) {
      const std::size_t width = 1 << random() % 3;
      const std::size_t offset = random() % model.size() / width * width;
      const std::size_t count = 1 + random() % (model.size() / width);
      const std::uint32_t value = random();
      const bool copying = random() % 2;
      void* to = static_cast<std::byte*>(out) + offset;
      const hipError_t code = copying      ? hipMemcpyHtoD(to, source.data(), count * width)
                              : width == 1 ? hipMemsetD8(to, value, count)
                              : width == 2 ? hipMemsetD16(to, value, count)
                                           : hipMemsetD32(to, value, count);
      const bool fits = offset + count * width <= model.size();
      ASSERT_EQ(code, fits ? hipSuccess : hipErrorInvalidValue);
      for (std::size_t i = 0; fits && i < count * width; ++i) {
        model[offset + i] = copying ? source[i] : value >> i % width * 8;
      }
      ASSERT_OK(hipMemcpyDtoH(found.data(), out, found.size()));
      ASSERT_EQ(found, model);
    }
  });
}

TEST_F(Hip, PitchedCopiesAndFillsTouchOnlyTheirRows) {
  void* image = nullptr;
  std::size_t pitch = 0;
  ASSERT_OK(hipMallocPitch(&image, &pitch, 3, 2));
  ASSERT_OK(hipMemset2D(image, pitch, '.', 3, 2));
  ASSERT_OK(hipMemcpy2D(image, pitch, "abcd", 2, 2, 2, hipMemcpyHostToDevice));
  std::string text = "--------";
  ASSERT_OK(hipMemcpy2D(text.data(), 4, image, pitch, 3, 2, hipMemcpyDeviceToHost));
  EXPECT_EQ(text, "ab.-cd.-");
  EXPECT_EQ(hipMemcpy2D(text.data(), 2, image, pitch, 3, 2, hipMemcpyDeviceToHost),
            hipErrorInvalidPitchValue);
  EXPECT_OK(hipFree(image));
}

TEST_F(Hip, TheDriversPitchedCopyStartsAtACorner) {
  ASSERT_OK(hipMemcpy(out, "abcdefghi", 9, hipMemcpyHostToDevice));
  std::string text = "--------";
  hip_Memcpy2D copy{};
  copy.srcMemoryType = hipMemoryTypeDevice;
  copy.srcDevice = out;
  copy.srcPitch = 3;
  copy.srcXInBytes = copy.srcY = copy.dstXInBytes = 1;
  copy.dstMemoryType = hipMemoryTypeHost;
  copy.dstHost = text.data();
  copy.dstPitch = 4;
  copy.WidthInBytes = copy.Height = 2;
  ASSERT_OK(hipMemcpyParam2D(&copy));
  EXPECT_EQ(text, "-ef--hi-");
}

TEST_F(Hip, ACallbackSeesTheWorkBeforeItInItsStream) {
  hipStream_t stream = nullptr;
  void* staged = nullptr;
  struct Shared {
    Words* pinned;
    Words seen;
  } shared{};
  ASSERT_OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  ASSERT_OK(hipHostMalloc(&shared.pinned, sizeof(Words), 0));
  ASSERT_OK(hipMallocAsync(&staged, sizeof(Words), stream));
  ASSERT_OK(launchMark(mark, 0x700, staged, stream));
  ASSERT_OK(hipMemcpyAsync(shared.pinned, staged, sizeof(Words), hipMemcpyDeviceToHost, stream));
  const auto look = [](hipStream_t, hipError_t, void* data) {
    static_cast<Shared*>(data)->seen = *static_cast<Shared*>(data)->pinned;
  };
  ASSERT_OK(hipStreamAddCallback(stream, look, &shared, 0));
  ASSERT_OK(hipFreeAsync(staged, stream));
  ASSERT_OK(hipStreamSynchronize(stream));
  EXPECT_EQ(shared.seen, marked(0x700));
  EXPECT_OK(hipHostFree(shared.pinned));
  EXPECT_OK(hipStreamDestroy(stream));
}

TEST_F(Hip, APointerLeadsToItsAllocationAndItsDevice) {
  void* start = nullptr;
  int device = -1;
  void* inside = static_cast<std::byte*>(out) + 10;
  ASSERT_OK(
      hipPointerGetAttribute(static_cast<void*>(&start), HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, inside));
  ASSERT_OK(hipPointerGetAttribute(&device, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, inside));
  EXPECT_EQ(start, out);
  EXPECT_EQ(device, 0);
  EXPECT_EQ(hipPointerGetAttribute(&device, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, &device),
            hipErrorInvalidValue);
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
TEST_F(Hip, AContextSelectsItsDevice) {
  hipCtx_t context = nullptr, popped = nullptr;
  int device = -1;
  ASSERT_OK(hipCtxCreate(&context, 0, deviceCount() - 1));
  ASSERT_OK(hipCtxSetCurrent(context));
  ASSERT_OK(hipGetDevice(&device));
  EXPECT_EQ(device, deviceCount() - 1);
  ASSERT_OK(hipCtxPopCurrent(&popped));
  EXPECT_EQ(popped, context);
  EXPECT_EQ(hipCtxPopCurrent(&popped), hipErrorInvalidContext);
  EXPECT_OK(hipCtxDestroy(context));
}

TEST_F(Hip, EmptyAndImpossibleAllocations) {
  void* pointer = out;
  EXPECT_OK(hipMalloc(&pointer, 0));
  EXPECT_EQ(pointer, nullptr);
  EXPECT_OK(hipFree(nullptr));
  EXPECT_OK(hipMemcpy(nullptr, nullptr, 0, hipMemcpyHostToDevice));
  EXPECT_EQ(hipMalloc(&pointer, SIZE_MAX), hipErrorOutOfMemory);
}

TEST_F(Hip, ThreadsLoadLaunchAndFreeAtOnce) {
  const void* code = kernelsFor(propertiesOf(0).gcnArchName).data();
  std::vector<std::jthread> threads;
  for (std::uint32_t id = 1; id <= 4; ++id) {
    threads.emplace_back([&, id] {
      for (std::uint32_t round = 0; round < 25; ++round) {
        hipStream_t stream = nullptr;
        hipModule_t own = nullptr;
        hipFunction_t ownMark = nullptr;
        void* buffer = nullptr;
        ASSERT_OK(hipStreamCreate(&stream));
        ASSERT_OK(hipModuleLoadData(&own, code));
        ASSERT_OK(hipModuleGetFunction(&ownMark, own, "mark"));
        ASSERT_OK(hipMalloc(&buffer, sizeof(Words)));
        ASSERT_OK(launchMark(round % 2 ? mark : ownMark, id << 16 | round << 8, buffer, stream));
        ASSERT_OK(hipStreamSynchronize(stream));
        EXPECT_EQ(wordsAt(buffer), marked(id << 16 | round << 8));
        ASSERT_OK(hipFree(buffer));
        ASSERT_OK(hipModuleUnload(own));
        ASSERT_OK(hipStreamDestroy(stream));
      }
    });
  }
}

TEST_F(Emulator, FailedLoadsSayWhy) {
  const ScratchFolder folder;
  const std::string_view code = asText(kernelsFor(propertiesOf(0).gcnArchName));
  const std::string other = std::string_view(propertiesOf(0).gcnArchName) == "gfx906" ? "gfx900" : "gfx906";
  hipModule_t loaded = nullptr;
  hipFunction_t found = nullptr;
  EXPECT_REFUSED(hipModuleLoad(&loaded, (folder.path() / "absent").c_str()), hipErrorFileNotFound,
                 "absent: No such");
  EXPECT_REFUSED(hipModuleLoad(&loaded, folder.write("cut", code.substr(0, code.size() / 2)).c_str()),
                 hipErrorInvalidImage, "truncated");
  EXPECT_REFUSED(hipModuleLoadData(&loaded, "plain text"), hipErrorInvalidImage, "ELF");
  EXPECT_REFUSED(hipModuleLoadData(&loaded, kernelsFor(other).data()), hipErrorNoBinaryForGpu, other);
  EXPECT_REFUSED(hipModuleGetFunction(&found, module, "marc"), hipErrorNotFound, "it has mark, unlisted");
  EXPECT_REFUSED(hipModuleGetGlobal(&out, nullptr, module, "chair"), hipErrorNotFound, "'chair'");
  EXPECT_EQ(loaded, nullptr);
}

TEST_F(Emulator, StaleAndNullHandlesGiveErrors) {
  const hipModule_t oldModule = module;
  const hipFunction_t oldMark = mark;
  hipStream_t stream = nullptr;
  hipEvent_t event = nullptr;
  ASSERT_OK(hipStreamCreate(&stream));
  ASSERT_OK(hipStreamDestroy(stream));
  ASSERT_OK(hipEventCreate(&event));
  ASSERT_OK(hipEventDestroy(event));
  close();
  open(0);

  EXPECT_EQ(launchMark(oldMark, 0, out), hipErrorInvalidHandle);
  EXPECT_EQ(launchMark(nullptr, 0, out), hipErrorInvalidHandle);
  EXPECT_EQ(launchMark(mark, 0, out, stream),
            HIP_VERSION_MAJOR < 7 ? hipErrorInvalidValue : hipErrorContextIsDestroyed);
  EXPECT_EQ(hipModuleUnload(oldModule), hipErrorNotFound);
  EXPECT_EQ(hipModuleUnload(nullptr), hipErrorInvalidHandle);
  EXPECT_EQ(hipModuleGetFunction(&mark, oldModule, "mark"), hipErrorNotFound);
  EXPECT_EQ(hipStreamSynchronize(stream), hipErrorContextIsDestroyed);
  EXPECT_EQ(hipStreamDestroy(nullptr), hipErrorInvalidHandle);
  EXPECT_EQ(hipEventRecord(event, nullptr), hipErrorInvalidHandle);
  EXPECT_EQ(hipEventDestroy(event), hipErrorContextIsDestroyed);
}

TEST_F(Emulator, StalePointersGiveErrors) {
  Words words{};
  void* freed = nullptr;
  void* pastTheEnd = static_cast<Words*>(out) + 1;
  ASSERT_OK(hipMalloc(&freed, sizeof words));
  ASSERT_OK(hipFree(freed));
  EXPECT_REFUSED(hipFree(freed), hipErrorInvalidValue, "cannot free");
  EXPECT_REFUSED(hipMemcpyDtoD(out, freed, 4), hipErrorInvalidValue, "was freed");
  EXPECT_REFUSED(hipMemcpyDtoD(pastTheEnd, out, 4), hipErrorInvalidValue,
                 "past the end of the buffer of 256 bytes");
  EXPECT_REFUSED(hipMemset(&words, 0, 4), hipErrorInvalidValue, "not device memory");
  EXPECT_REFUSED(hipMemcpyHtoD(&words[0], &words[1], 4), hipErrorInvalidValue, "neither side");
}

TEST_F(Emulator, ResetFreesTheMemoryOfItsDevice) {
  ASSERT_OK(hipDeviceReset());
  EXPECT_REFUSED(hipMemset(out, 0, 4), hipErrorInvalidValue, "was freed");
  out = nullptr;
}

TEST_F(Emulator, BadLaunchesAreRefusedWithHipsCodes) {
  std::uint32_t value = 0;
  void* parameters[] = {&value, static_cast<void*>(&out)};
  const auto launch = [&](unsigned grid, unsigned x, unsigned y, unsigned lds, void** arguments) {
    return hipModuleLaunchKernel(mark, grid, 1, 1, x, y, 1, lds, nullptr, arguments, nullptr);
  };
  EXPECT_REFUSED(launch(0, 64, 1, 0, parameters), hipErrorInvalidValue, "grid is empty");
  EXPECT_REFUSED(launch(1, 65, 1, 0, parameters), hipErrorLaunchFailure, "limit of 64");
  EXPECT_REFUSED(launch(1, 1 << 16, 1 << 16, 0, parameters),
                 HIP_VERSION_MAJOR < 7 ? hipErrorInvalidValue : hipErrorInvalidConfiguration,
                 "65536 x 65536");
  EXPECT_REFUSED(launch(1, 64, 1, 1 << 20, parameters), hipErrorInvalidValue, "dynamic LDS");
  EXPECT_REFUSED(launch(1, 64, 1, 0, nullptr), hipErrorInvalidValue, "argument 0");
  EXPECT_REFUSED(launchByExtra(mark, &value, 0), hipErrorInvalidValue, "takes 16 bytes");
  EXPECT_EQ(launch(1 << 30, 64, 1, 0, parameters), hipErrorInvalidConfiguration);
}

TEST_F(Emulator, AFaultSurfacesAtTheNextWaitAndLeavesTheDeviceUsable) {
  EXPECT_REFUSED(launchMark(mark, 0, nullptr), hipSuccess, "error: ");
  EXPECT_EQ(hipGetLastError(), hipErrorIllegalAddress);
  EXPECT_EQ(hipDeviceSynchronize(), hipErrorIllegalAddress);

  EXPECT_REFUSED(launchByExtra(function("endless"), nullptr, 0), hipSuccess, "error: ");
  EXPECT_EQ(hipMemcpyDtoD(out, out, 4), hipErrorLaunchTimeOut);

  ASSERT_OK(launchMark(mark, 0x900, out));
  EXPECT_EQ(wordsAt(out), marked(0x900));
}

TEST_F(Emulator, AWarningIsGivenOnce) {
  Words arguments{};
  const auto launch = [&] { EXPECT_OK(launchByExtra(function("unlisted"), &arguments, 16)); };
  EXPECT_THAT(said(launch), HasSubstr("warning: unlisted gets none of the 16 bytes"));
  EXPECT_EQ(said(launch), "");
}

}  // namespace
}  // namespace gcnkit
