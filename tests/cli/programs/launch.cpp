// A plain HIP program: launch CODE_OBJECT KERNEL WORDS. It gives 64 work-items a buffer of that many words.
// It exits with 3 if it cannot load the kernel, and ignores every later error, as careless programs do.
#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <string>

int main(int argc, char** argv) {
  hipDeviceProp_t device{};
  hipModule_t module = nullptr;
  hipFunction_t kernel = nullptr;
  if (argc != 4 || hipGetDeviceProperties(&device, 0) != hipSuccess ||
      hipModuleLoad(&module, argv[1]) != hipSuccess ||
      hipModuleGetFunction(&kernel, module, argv[2]) != hipSuccess) {
    return 3;
  }
  unsigned value = 42;
  void* out = nullptr;
  void* arguments[] = {&value, static_cast<void*>(&out)};
  (void)hipMalloc(&out, std::stoul(argv[3]) * sizeof value);
  (void)hipModuleLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr);
  unsigned first = 0;
  const hipError_t code = hipMemcpyDtoH(&first, out, sizeof first);
  std::printf("%s: %s, %u\n", device.name, hipGetErrorName(code), first);
}
