#include "instructions/device.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <sstream>

#include "hip/environment.h"
#include "instructions/trial.h"
#include "target/input_error.h"

namespace gcnkit::cases {
namespace {

void check(hipError_t status, std::string_view doing) {
  if (status != hipSuccess) throw InputError(fmt::format("cannot {}: {}", doing, hipGetErrorName(status)));
}

using DeviceBytes = std::unique_ptr<void, decltype(&hipFree)>;

DeviceBytes allocate(unsigned bytes) {
  void* memory = nullptr;
  if (bytes > 0) check(hipMalloc(&memory, bytes), "allocate device memory");
  return {memory, hipFree};
}

struct BufferResource {
  std::uint64_t address;
  std::uint32_t bytes;
  std::uint32_t word3;
};
using Arguments = std::array<BufferResource, 3>;

hipError_t launch(hipFunction_t kernel, const Case& testCase, Arguments arguments) {
  std::array<void*, 1> parameters{&arguments};
  const hipError_t status = hipModuleLaunchKernel(kernel, 1, 1, 1, testCase.workItems(), 1, 1, 0, nullptr,
                                                  parameters.data(), nullptr);
  return status == hipSuccess ? hipDeviceSynchronize() : status;
}

// While it lives, the emulator's messages are kept here, and its errors do not fail `gcnkit exec`.
class ExpectedErrors {
 public:
  ExpectedErrors() {
    dup2(file_, STDERR_FILENO);
    unsetenv(hip::kErrorFileVariable);
  }
  ExpectedErrors(const ExpectedErrors&) = delete;
  ExpectedErrors& operator=(const ExpectedErrors&) = delete;
  ~ExpectedErrors() {
    setenv(hip::kErrorFileVariable, errorFile_.c_str(), 1);
    dup2(standardError_, STDERR_FILENO);
    close(standardError_);
    close(file_);
  }

  std::string text() const {
    std::string text(1 << 16, '\0');
    text.resize(std::max<ssize_t>(pread(file_, text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  const char* const variable_ = std::getenv(hip::kErrorFileVariable);
  const std::string errorFile_ = variable_ ? variable_ : "";
  const int standardError_ = dup(STDERR_FILENO);
  const int file_ = memfd_create("messages", MFD_CLOEXEC);
};

std::vector<std::string> expectRefusal(hipFunction_t kernel, const Case& testCase,
                                       const Arguments& arguments) {
  const ExpectedErrors errors;
  const bool ran = launch(kernel, testCase, arguments) == hipSuccess;
  const std::string messages = errors.text();
  // A diagnostic quotes its source line, which must not pass for the message.
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    const auto error = line.find("error: ");
    if (!ran && error != line.npos && line.find(testCase.refusal, error) != line.npos) return {};
  }
  return {testCase.error(testCase.text->title.number,
                         fmt::format("expected a refusal with '{}', but {}", testCase.refusal,
                                     ran ? "the launch ran" : "the message is:\n" + messages))};
}

}  // namespace

std::vector<Device> findDevices() {
  int count = 0;
  check(hipGetDeviceCount(&count), "find a device (`gcnkit exec` supplies emulated ones)");
  std::vector<Device> devices;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    hipDeviceProp_t properties{};
    check(hipGetDeviceProperties(&properties, ordinal), "describe a device");
    const std::string_view name = properties.name;
    const std::string_view id = properties.gcnArchName;
    devices.push_back({ordinal, fmt::format("{}, {}", name, id), findTarget(id.substr(0, id.find(':'))),
                       name.starts_with("gcnkit emulator")});
  }
  return devices;
}

std::string describeRuntime() {
  int version = 0;
  check(hipRuntimeGetVersion(&version), "read HIP's version");
  return fmt::format("HIP runtime {}, headers {}", version, HIP_VERSION);
}

LoadedBatch::LoadedBatch(const Batch& batch, const Device& device) : batch_(batch) {
  check(hipSetDevice(device.ordinal), "select a device");
  check(hipModuleLoadData(&module_, batch.codeObject.data()), "load the cases");
}

LoadedBatch::~LoadedBatch() { static_cast<void>(hipModuleUnload(module_)); }

std::vector<std::string> LoadedBatch::run(std::size_t index) const {
  const Case& testCase = batch_.cases[index];
  hipFunction_t kernel = nullptr;
  check(hipModuleGetFunction(&kernel, module_, kernelName(index).c_str()), "find a case's kernel");
  std::vector<DeviceBytes> memories;
  Arguments arguments{};
  for (const unsigned bytes : imageSizes(testCase)) {
    BufferResource& resource = arguments[memories.size()];
    memories.push_back(allocate(bytes));
    resource = {reinterpret_cast<std::uintptr_t>(memories.back().get()), bytes,
                testCase.dialect.target->rawBufferWord3};
  }

  for (std::size_t number = 0; number < testCase.launches.size(); ++number) {
    const Trial trial(testCase, number, arguments[kBufferImage].address);
    Images images = trial.initial();
    const auto copy = [&](hipMemcpyKind direction) {
      for (std::size_t at = 0; at < images.size(); ++at) {
        if (images[at].empty()) continue;
        void* from = images[at].data();
        void* to = memories[at].get();
        if (direction == hipMemcpyDeviceToHost) std::swap(from, to);
        check(hipMemcpy(to, from, images[at].size(), direction), "copy a case's state");
      }
    };
    copy(hipMemcpyHostToDevice);
    if (!testCase.refusal.empty()) {
      if (auto faults = expectRefusal(kernel, testCase, arguments); !faults.empty()) return faults;
      continue;
    }
    if (const hipError_t status = launch(kernel, testCase, arguments); status != hipSuccess) {
      return {testCase.error(testCase.text->title.number,
                             fmt::format("the launch failed with {}", hipGetErrorName(status)))};
    }
    copy(hipMemcpyDeviceToHost);
    if (auto faults = trial.judge(images); !faults.empty()) return faults;
  }
  return {};
}

}  // namespace gcnkit::cases
