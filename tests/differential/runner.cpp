// Runs random programs through HIP and on the host, and compares all that they write. run.py drives it:
//   differential_runner                                         prints "DEVICE TARGET WAVE_SIZE" for each
//   platform differential_runner DEVICE CODE_OBJECT HOST_LIBRARY SEED...  prints "SEED: MISMATCH" lines, then
//   "SEED: done"
#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

#include "data.h"
#include "harness/hip_call.h"
#include "harness/inputs.h"
#include "harness/platforms.h"
#include "host_group.h"

namespace gcnkit::differential {
namespace {

// Mostly moderate values, whose arithmetic stays finite and rounds; some edges; and for floats, some ties.
template <typename T>
T randomValue(Inputs& random, std::span<const T> edges) {
  const std::uint64_t choice = random.randomBits();
  const std::uint64_t bits = random.randomBits();
  if (choice % 6 == 0) return edges[bits % edges.size()];
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(choice % 6 == 1 ? static_cast<i64>(bits) >> (choice >> 58) : bits);
  } else {
    if (choice % 6 == 1) return static_cast<T>(static_cast<i8>(bits) / 2.0);
    const unsigned binades = sizeof(T) == 2 ? 12 : choice % 6 == 2 ? 62 : 16;
    const auto scale = static_cast<double>(1ULL << (choice >> 32) % binades);
    return static_cast<T>(static_cast<double>(static_cast<i64>(bits)) * 0x1p-66 * scale);
  }
}

template <typename T>
void fill(Inputs& random, Data& data, T (Record::*inRecord)[kSlots], std::span<T> column) {
  std::vector<T> edges = random.edgeValues<T>(256);
  if constexpr (!std::is_integral_v<T>) {
    // C leaves open what fmin makes of a signalling NaN.
    for (T& edge : edges) edge = __builtin_isnan(edge) ? static_cast<T>(__builtin_nan("")) : edge;
  }
  for (T& value : data.shared.*inRecord) value = randomValue<T>(random, edges);
  for (T& value : column) value = randomValue<T>(random, edges);
  for (Record& item : data.items) {
    for (T& value : item.*inRecord) value = randomValue<T>(random, edges);
  }
}

std::unique_ptr<Data> randomData(std::uint64_t seed) {
  auto data = std::make_unique<Data>();
  Inputs random(seed);
#define FILL(T) fill<T>(random, *data, &Record::T##s, data->columns.T##s);
  EACH_TYPE(FILL)
  return data;
}

// Random, so that a store of the wrong width shows. Float atomics need a start that keeps their sums exact.
std::unique_ptr<Data> initialOutputs() {
  auto data = randomData(~0ULL);
  for (int slot = 0; slot < kSlots; ++slot) {
    data->shared.f64s[slot] = data->shared.f32s[slot] = data->shared.f16s[slot] = 1;
  }
  return data;
}

class Comparison {
 public:
  Comparison(std::string seed, const Data& host, const Data& device)
      : seed_(std::move(seed)), host_(host), device_(device) {}

  // Prints the first mismatch of each output, named as the program's source names it.
  void report() const {
#define REPORT(T) report<T>(#T "s", &Record::T##s, &Columns::T##s);
    EACH_TYPE(REPORT)
  }

 private:
  template <typename T>
  void report(const char* array, T (Record::*inRecord)[kSlots],
              T (Columns::*column)[kMaxItems * kMaxLanes]) const {
    for (int slot = 0; slot < kSlots; ++slot) {
      for (int id = 0; id < kMaxItems; ++id) {
        if (const auto how =
                difference((host_.items[id].*inRecord)[slot], (device_.items[id].*inRecord)[slot])) {
          fmt::print("{}: out->{}[{}] of work-item {} {}\n", seed_, array, slot, id, *how);
          break;
        }
      }
      if (const auto how = difference((host_.shared.*inRecord)[slot], (device_.shared.*inRecord)[slot])) {
        fmt::print("{}: shared->{}[{}] {}\n", seed_, array, slot, *how);
      }
    }
    for (int row = 0; row < kMaxItems * kMaxLanes; ++row) {
      if (const auto how = difference((host_.columns.*column)[row], (device_.columns.*column)[row])) {
        fmt::print("{}: outputs->columns.{}[{}] {}\n", seed_, array, row, *how);
        break;
      }
    }
  }

  template <typename T>
  static std::optional<std::string> difference(const T& host, const T& device) {
    constexpr ValueType kType = ValueType::of<T>();
    if (exact().accepts(kType, &device, &host)) return std::nullopt;
    return fmt::format("is {}, and on the host {}", kType.format(&device), kType.format(&host));
  }

  std::string seed_;
  const Data& host_;
  const Data& device_;
};

// One translation unit, built for both sides.
class Batch {
 public:
  Batch(int device, const char* codeObject, const char* hostLibrary)
      : library_(dlopen(hostLibrary, RTLD_NOW)) {
    if (!library_) throw std::runtime_error(dlerror());
    hipCall(hipSetDevice(device), "hipSetDevice");
    hipCall(hipModuleLoad(&module_, codeObject), "hipModuleLoad");
    hipCall(hipMalloc(&deviceInputs_, sizeof(Data)), "hipMalloc");
    hipCall(hipMalloc(&deviceOutputs_, sizeof(Data)), "hipMalloc");
  }

  void run(const std::string& seed) {
    const std::string name = "program" + seed;
    const auto* shape = static_cast<const u32*>(symbol(name + "_shape"));
    const auto inputs = randomData(std::stoull(seed));
#define LAST_SHARED(T) .T##s = {inputs->shared.T##s[kSlots - 1]},
    const Arguments arguments = {EACH_TYPE(LAST_SHARED)};
    const auto host = runOnHost(name, shape, *inputs, arguments);
    const auto device = runOnDevice(name, shape, *inputs, arguments);
    Comparison(seed, *host, *device).report();
    fmt::print("{}: done\n", seed);
    std::fflush(stdout);
  }

 private:
  void* symbol(const std::string& name) const {
    void* address = dlsym(library_, name.c_str());
    if (!address) throw std::runtime_error("the host library has no " + name);
    return address;
  }

  std::unique_ptr<Data> runOnHost(const std::string& name, const u32* shape, const Data& inputs,
                                  Arguments arguments) {
    auto outputs = std::make_unique<Data>(*initial_);
    const auto kernel = reinterpret_cast<void (*)(const Data*, Data*, Arguments)>(symbol(name));
    auto& current = *static_cast<WorkItem*>(symbol("work_item"));
    for (u32 group = 0; group < kGroups; ++group) {
      runGroup(group, shape, current, [&] { kernel(&inputs, outputs.get(), arguments); });
    }
    return outputs;
  }

  std::unique_ptr<Data> runOnDevice(const std::string& name, const u32* shape, const Data& inputs,
                                    Arguments arguments) {
    auto outputs = std::make_unique<Data>();
    hipFunction_t kernel = nullptr;
    void* parameters[] = {static_cast<void*>(&deviceInputs_), static_cast<void*>(&deviceOutputs_),
                          &arguments};
    hipCall(hipModuleGetFunction(&kernel, module_, name.c_str()), "hipModuleGetFunction");
    hipCall(hipMemcpy(deviceInputs_, &inputs, sizeof(Data), hipMemcpyHostToDevice), "hipMemcpy");
    hipCall(hipMemcpy(deviceOutputs_, initial_.get(), sizeof(Data), hipMemcpyHostToDevice), "hipMemcpy");
    hipCall(hipModuleLaunchKernel(kernel, kGroups, 1, 1, shape[0], shape[1], shape[2], 0, nullptr, parameters,
                                  nullptr),
            "the launch");
    hipCall(hipDeviceSynchronize(), "the launch");
    hipCall(hipMemcpy(outputs.get(), deviceOutputs_, sizeof(Data), hipMemcpyDeviceToHost), "hipMemcpy");
    return outputs;
  }

  // These last as long as the process.
  void* library_;
  hipModule_t module_ = nullptr;
  void* deviceInputs_ = nullptr;
  void* deviceOutputs_ = nullptr;
  std::unique_ptr<Data> initial_ = initialOutputs();
};

}  // namespace
}  // namespace gcnkit::differential

int main(int argc, char** argv) try {
  if (argc < 4) {
    for (const gcnkit::Platform& platform : gcnkit::findPlatforms(0)) {
      fmt::print("{} {} {}\n", platform.device, platform.target.target->name, platform.waveSize);
    }
    return 0;
  }
  gcnkit::differential::Batch batch(std::stoi(argv[1]), argv[2], argv[3]);
  for (int seed = 4; seed < argc; ++seed) batch.run(argv[seed]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
