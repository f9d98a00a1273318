// Opens HIP at run time, by its soname, and prints how many devices it has.
#include <dlfcn.h>
#include <hip/hip_version.h>

#include <cstdio>
#include <string>

int main() {
  void* library = dlopen(("libamdhip64.so." + std::to_string(HIP_VERSION_MAJOR)).c_str(), RTLD_NOW);
  int count = 0;
  if (!library || reinterpret_cast<int (*)(int*)>(dlsym(library, "hipGetDeviceCount"))(&count) != 0) return 3;
  std::printf("%d\n", count);
}
