#include "instructions/device.h"

#include <fmt/core.h>

#include <cstdlib>
#include <sstream>

#include "hip/environment.h"
#include "instructions/judge.h"
#include "snippet/launcher.h"
#include "target/input_error.h"

namespace gcnkit::cases {
namespace {

// While it lives, the emulator's errors do not fail `gcnkit exec`.
class ExpectedErrors : public CapturedMessages {
 public:
  ExpectedErrors() { unsetenv(hip::kErrorFileVariable); }
  ~ExpectedErrors() { setenv(hip::kErrorFileVariable, errorFile_.c_str(), 1); }

 private:
  const char* const variable_ = std::getenv(hip::kErrorFileVariable);
  const std::string errorFile_ = variable_ ? variable_ : "";
};

std::vector<std::string> expectRefusal(const Launcher& launcher, const Case& testCase, Images images) {
  const ExpectedErrors errors;
  const bool ran = launcher.launch(images) == hipSuccess;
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
  checkHip(hipGetDeviceCount(&count), "find a device (`gcnkit exec` supplies emulated ones)");
  std::vector<Device> devices;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    hipDeviceProp_t properties{};
    checkHip(hipGetDeviceProperties(&properties, ordinal), "describe a device");
    const std::string_view name = properties.name;
    const std::string_view id = properties.gcnArchName;
    devices.push_back({ordinal, fmt::format("{}, {}", name, id), findTarget(id.substr(0, id.find(':'))),
                       name.starts_with("gcnkit emulator")});
  }
  return devices;
}

std::string describeRuntime() {
  int version = 0;
  checkHip(hipRuntimeGetVersion(&version), "read HIP's version");
  return fmt::format("HIP runtime {}, headers {}", version, HIP_VERSION);
}

LoadedBatch::LoadedBatch(const Batch& batch, const Device& device) : batch_(batch) {
  checkHip(hipSetDevice(device.ordinal), "select a device");
  checkHip(hipModuleLoadData(&module_, batch.codeObject.data()), "load the cases");
}

LoadedBatch::~LoadedBatch() { static_cast<void>(hipModuleUnload(module_)); }

std::vector<std::string> LoadedBatch::run(std::size_t index) const {
  const Case& testCase = batch_.cases[index];
  const Launcher launcher(testCase, module_, kernelName(index));
  for (std::size_t number = 0; number < testCase.launches.size(); ++number) {
    const State state(testCase, testCase.launches[number], number, launcher.bufferAddress());
    Images images = state.initial();
    if (!testCase.refusal.empty()) {
      if (auto faults = expectRefusal(launcher, testCase, images); !faults.empty()) return faults;
      continue;
    }
    if (const hipError_t status = launcher.launch(images); status != hipSuccess) {
      return {testCase.error(testCase.text->title.number,
                             fmt::format("the launch failed with {}", hipGetErrorName(status)))};
    }
    if (auto faults = judge(testCase, state, images); !faults.empty()) return faults;
  }
  return {};
}

}  // namespace gcnkit::cases
