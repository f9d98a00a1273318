#pragma once

#include <gmock/gmock.h>
#include <hip/hip_runtime_api.h>

#include <functional>
#include <vector>

#include "hip/settings.h"
#include "support/text.h"

#define ASSERT_OK(call) ASSERT_EQ(call, hipSuccess)
#define EXPECT_OK(call) EXPECT_EQ(call, hipSuccess)
#define EXPECT_REFUSED(call, code, words) EXPECT_THAT(said([&] { EXPECT_EQ(call, code); }), HasSubstr(words))

namespace gcnkit {

using testing::ElementsAre;
using testing::HasSubstr;

inline int deviceCount() {
  int count = 0;
  EXPECT_OK(hipGetDeviceCount(&count));
  return count;
}

inline hipDeviceProp_t propertiesOf(int device) {
  hipDeviceProp_t properties{};
  EXPECT_OK(hipGetDeviceProperties(&properties, device));
  return properties;
}

inline hipDeviceProp_t currentProperties() {
  int device = 0;
  EXPECT_OK(hipGetDevice(&device));
  return propertiesOf(device);
}

// What an action writes to standard error, and to standard output.
inline std::string said(const std::function<void()>& action) {
  testing::internal::CaptureStderr();
  action();
  return testing::internal::GetCapturedStderr();
}

inline std::string printed(const std::function<void()>& action) {
  testing::internal::CaptureStdout();
  action();
  return testing::internal::GetCapturedStdout();
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t count) : count_(count) { EXPECT_OK(hipMalloc(&data_, count * sizeof(T))); }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    EXPECT_OK(hipMemcpy(data_, values.data(), count_ * sizeof(T), hipMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { EXPECT_OK(hipFree(data_)); }

  operator T*() const { return data_; }
  std::vector<T> values() const {
    std::vector<T> values(count_);
    EXPECT_OK(hipMemcpy(values.data(), data_, count_ * sizeof(T), hipMemcpyDeviceToHost));
    return values;
  }

 private:
  std::size_t count_;
  T* data_ = nullptr;
};

class EveryDevice : public testing::Test {
 protected:
  void SetUp() override { ASSERT_OK(hipSetDevice(0)); }

  // `targets` is a list of names, for code that is built for only those.
  static void forEachDevice(const std::function<void()>& check, std::string_view targets = {}) {
    int used = 0;
    for (int device = 0; device < deviceCount(); ++device) {
      const std::string id = propertiesOf(device).gcnArchName;
      if (!targets.empty() && targets.find(id.substr(0, id.find(':'))) == std::string_view::npos) continue;
      SCOPED_TRACE(id);
      ASSERT_OK(hipSetDevice(device));
      check();
      ++used;
    }
    if (used == 0) GTEST_SKIP() << "no device is one of " << targets;
  }
};

// For what would crash ROCm or upset a card. These errors are meant, so `gcnkit exec` is not told of them.
template <class Fixture>
class OnTheEmulator : public Fixture {
 protected:
  void SetUp() override {
    Fixture::SetUp();
    if (!std::string_view(propertiesOf(0).name).starts_with("gcnkit emulator")) GTEST_SKIP();
    unsetenv(hip::kErrorFileVariable);
  }
  void TearDown() override {
    setenv(hip::kErrorFileVariable, errorFile_.c_str(), 1);
    Fixture::TearDown();
  }

 private:
  std::string errorFile_{environmentVariable(hip::kErrorFileVariable)};
};

}  // namespace gcnkit
