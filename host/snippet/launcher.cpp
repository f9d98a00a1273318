#include "snippet/launcher.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace gcnkit::snippet {
namespace {

struct BufferResource {
  std::uint64_t address;
  std::uint32_t bytes;
  std::uint32_t word3;
};

}  // namespace

void checkHip(hipError_t status, std::string_view doing) {
  if (status != hipSuccess) throw InputError(fmt::format("cannot {}: {}", doing, hipGetErrorName(status)));
}

Launcher::Launcher(const Snippet& snippet, hipModule_t module, const std::string& kernel)
    : snippet_(snippet) {
  checkHip(hipModuleGetFunction(&kernel_, module, kernel.c_str()), "find a snippet's kernel");
  for (const unsigned bytes : imageSizes(snippet)) {
    void* memory = nullptr;
    if (bytes > 0) checkHip(hipMalloc(&memory, bytes), "allocate device memory");
    memories_.emplace_back(memory, hipFree);
  }
}

std::uint64_t Launcher::bufferAddress() const {
  return reinterpret_cast<std::uintptr_t>(memories_[kBufferImage].get());
}

hipError_t Launcher::launch(Images& images) const {
  copy(images, hipMemcpyHostToDevice);
  std::array<BufferResource, 3> arguments{};
  for (std::size_t at = 0; at < images.size(); ++at) {
    arguments[at] = {reinterpret_cast<std::uintptr_t>(memories_[at].get()),
                     static_cast<std::uint32_t>(images[at].size()), snippet_.dialect.target->rawBufferWord3};
  }
  std::array<void*, 1> parameters{&arguments};
  hipError_t status = hipModuleLaunchKernel(kernel_, 1, 1, 1, snippet_.workItems(), 1, 1, 0, nullptr,
                                            parameters.data(), nullptr);
  if (status == hipSuccess) status = hipDeviceSynchronize();
  if (status == hipSuccess) copy(images, hipMemcpyDeviceToHost);
  return status;
}

void Launcher::copy(Images& images, hipMemcpyKind direction) const {
  for (std::size_t at = 0; at < images.size(); ++at) {
    if (images[at].empty()) continue;
    void* from = images[at].data();
    void* to = memories_[at].get();
    if (direction == hipMemcpyDeviceToHost) std::swap(from, to);
    checkHip(hipMemcpy(to, from, images[at].size(), direction), "copy a snippet's state");
  }
}

CapturedMessages::CapturedMessages()
    : standardError_(dup(STDERR_FILENO)), file_(memfd_create("messages", MFD_CLOEXEC)) {
  dup2(file_, STDERR_FILENO);
}

CapturedMessages::~CapturedMessages() {
  dup2(standardError_, STDERR_FILENO);
  close(standardError_);
  close(file_);
}

std::string CapturedMessages::text() const {
  std::string text(std::max<off_t>(lseek(file_, 0, SEEK_CUR), 0), '\0');
  text.resize(std::max<ssize_t>(pread(file_, text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace gcnkit::snippet
