#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>
#include <string>

#include "check/launch_gate.h"
#include "emu/device.h"
#include "emu/observers/trace_filter.h"
#include "hip/handles.h"
#include "hip/services/macro_prints.h"
#include "hip/services/services.h"

namespace gcnkit::hip {

inline constexpr std::size_t kPitchAlignment = 256;
inline constexpr std::array<unsigned, 3> kMaxGridSize{0x7fffffff, 0x10000, 0x10000};  // in blocks

// One HIP device.
struct Gpu {
  Gpu(int ordinal, const TargetId& id) : ordinal(ordinal), device(id) {}

  // A target's name ends in one digit each for its minor version and its stepping.
  int majorVersion() const { return static_cast<int>(device.id().target->generation); }
  int minorVersion() const { return device.id().target->name.rbegin()[1] - '0'; }

  // Work ends before the call that queues it returns. All that is left of waiting is to hear of a fault.
  void wait() {
    const hipError_t code = fault.exchange(hipSuccess);
    require(code == hipSuccess, code);
  }

  const int ordinal;
  emu::Device device;
  Server server{device};
  std::atomic<hipError_t> fault = hipSuccess;
  std::atomic<unsigned> flags = hipDeviceScheduleAuto;
  std::atomic<std::uint32_t> stackBytes = emu::Settings().stackBytes;
  std::atomic<std::size_t> heapBytes = 8 << 20;  // only reported: as in ROCm, the heap grows past it
};

// Memory that the program asked for. All but device memory is in the table of every device.
struct Buffer {
  // By hipMalloc's kin, hipHostRegister and __managed__.
  enum class Origin { Allocated, Registered, Variable };

  Gpu* gpu = nullptr;
  emu::MemoryKind kind = emu::MemoryKind::Device;
  unsigned flags = 0;
  Origin origin = Origin::Allocated;
};

struct Stream {
  Gpu* gpu = nullptr;
  unsigned flags = hipStreamDefault;
  int priority = 0;
};

struct Event {
  using Time = std::chrono::steady_clock::time_point;

  void record(const Stream& stream) {
    require(stream.gpu == gpu, hipErrorInvalidHandle);
    recorded = Time::clock::now();
  }

  Gpu* gpu = nullptr;
  unsigned flags = hipEventDefault;
  std::atomic<Time> recorded{};  // the clock's zero until then
};

struct Module {
  Gpu* gpu = nullptr;
  std::unique_ptr<emu::Module> code;
  LaunchGate gate;
  MacroPrints prints;

  std::mutex mutex;  // guards the rest
  bool unloaded = false;
  std::map<const Kernel*, hipFunction_t> functions;
  std::set<std::string> reportsGiven;
};

struct Function {
  unsigned maxGroupSize() const {
    const unsigned declared = kernel->metadata.maxGroupSize;
    return declared > 0 && declared < emu::kMaxGroupSize ? declared : emu::kMaxGroupSize;
  }

  std::shared_ptr<Module> module;
  const Kernel* kernel = nullptr;
};

struct Runtime {
  emu::Settings settings;
  std::optional<emu::TraceFilter> trace;
  std::deque<Gpu> gpus;

  std::shared_mutex buffersLock;  // shared by copies and fills, so that nothing is freed under them
  std::map<const void*, Buffer> buffers;

  Handles<hipStream_t, const Stream> streams;
  Handles<hipEvent_t, Event> events;
  Handles<hipModule_t, Module> modules;
  Handles<hipFunction_t, const Function> functions;
};

// Made by the first HIP call. It has no devices if the environment is wrong.
Runtime& runtime();

Gpu& gpuAt(int ordinal);
Gpu& currentGpu();
void setCurrentGpu(const Gpu& gpu);

// The default streams are those of the current device.
Stream streamOf(hipStream_t handle, hipError_t ifUnknown = hipErrorContextIsDestroyed);

// The live allocation that holds a byte, on any device.
struct Located {
  Gpu* gpu = nullptr;
  emu::Allocation allocation;
};
std::optional<Located> locate(const void* pointer);

// Also for a module's variables, which the program did not allocate.
std::optional<Buffer> bufferAround(const void* pointer);
void releaseBuffersOf(const Gpu& gpu);
void* allocateManagedVariable(std::size_t bytes);
void releaseManagedVariable(const void* pointer);

// Makes the blocking form of a call from its Async one.
inline hipError_t thenWait(hipError_t code) { return code == hipSuccess ? hipDeviceSynchronize() : code; }

inline std::uint64_t addressOf(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace gcnkit::hip
