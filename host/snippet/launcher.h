#pragma once

#include <hip/hip_runtime_api.h>

#include <memory>
#include <string>

#include "snippet/state.h"

namespace gcnkit::snippet {

// Throws InputError, as all here do when HIP fails outside a launch.
void checkHip(hipError_t status, std::string_view doing);

// A wrapper's kernel on the current device, with memory for its images.
class Launcher {
 public:
  Launcher(const Snippet& snippet, hipModule_t module, const std::string& kernel);

  std::uint64_t bufferAddress() const;
  // Runs the kernel on the images, and on success replaces them with what it left.
  hipError_t launch(Images& images) const;

 private:
  void copy(Images& images, hipMemcpyKind direction) const;

  const Snippet& snippet_;
  hipFunction_t kernel_ = nullptr;
  std::vector<std::unique_ptr<void, decltype(&hipFree)>> memories_;
};

// While it lives, what the emulator prints to standard error is kept here.
class CapturedMessages {
 public:
  CapturedMessages();
  CapturedMessages(const CapturedMessages&) = delete;
  CapturedMessages& operator=(const CapturedMessages&) = delete;
  ~CapturedMessages();

  std::string text() const;

 private:
  int standardError_;
  int file_;
};

}  // namespace gcnkit::snippet
