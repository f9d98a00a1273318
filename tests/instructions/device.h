#pragma once

#include <hip/hip_runtime_api.h>

#include <string>
#include <vector>

#include "instructions/batch.h"

namespace gcnkit::cases {

struct Device {
  int ordinal = 0;
  std::string description;
  const Target* target = nullptr;  // null if gcnkit does not know it
  bool emulated = false;
};

// These throw InputError when HIP fails outside a launch.
std::vector<Device> findDevices();
std::string describeRuntime();

// A batch loaded on a device.
class LoadedBatch {
 public:
  LoadedBatch(const Batch& batch, const Device& device);
  LoadedBatch(const LoadedBatch&) = delete;
  LoadedBatch& operator=(const LoadedBatch&) = delete;
  ~LoadedBatch();

  // Returns what is wrong with the case's first bad launch.
  std::vector<std::string> run(std::size_t index) const;

 private:
  const Batch& batch_;
  hipModule_t module_ = nullptr;
};

}  // namespace gcnkit::cases
