#include "harness/buffer.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/hip_call.h"

namespace gcnkit {
namespace {

constexpr std::size_t kGuardBytes = 4096;  // a page, so that the data keeps the allocation's alignment
constexpr std::byte kGuardByte{0xa5};

void fill(std::byte* start, int byte, std::size_t bytes) {
  if (bytes != 0) hipCall(hipMemset(start, byte, bytes), "hipMemset");
}

void copy(void* to, const void* from, std::size_t bytes, hipMemcpyKind direction) {
  if (bytes != 0) hipCall(hipMemcpy(to, from, bytes, direction), "hipMemcpy");
}

}  // namespace

Allocation::Allocation(ValueType type, std::size_t count, const void* values, bool guardZones)
    : type_(type), count_(count), guardBytes_(guardZones ? kGuardBytes : 0) {
  if (count > (SIZE_MAX - 2 * kGuardBytes) / type.bytes) {
    throw TestFailure(fmt::format("a buffer of {} elements is too large", count));
  }
  void* start = nullptr;
  hipCall(hipMalloc(&start, bytes() + 2 * guardBytes_), fmt::format("hipMalloc of {} bytes", bytes()));
  start_ = static_cast<std::byte*>(start);
  fill(start_, static_cast<int>(kGuardByte), guardBytes_);
  fill(address(count), static_cast<int>(kGuardByte), guardBytes_);
  if (values == nullptr) {
    fill(address(0), kUnwritten, bytes());
    return;
  }
  values_.assign(static_cast<const std::byte*>(values), static_cast<const std::byte*>(values) + bytes());
  copy(address(0), values, bytes(), hipMemcpyHostToDevice);
}

Allocation::~Allocation() { static_cast<void>(hipFree(start_)); }

std::byte* Allocation::address(std::size_t index) const {
  if (index > count_) throw TestFailure(fmt::format("the test points to element {} of {}", index, count_));
  return start_ + guardBytes_ + index * type_.bytes;
}

const std::byte* Allocation::value(std::size_t index) const {
  if (index >= count_) {
    throw TestFailure(fmt::format("the test reads {}[{}], which has {} elements", name, index, count_));
  }
  if (!hasValues()) {
    throw TestFailure(fmt::format("{} was made with no values; read() gives what the device holds", name));
  }
  return &values_[index * type_.bytes];
}

std::byte* Allocation::addressOfRun(std::size_t first, std::size_t count) const {
  if (count > count_ || first > count_ - count) {
    throw TestFailure(
        fmt::format("the test takes {} elements from {}[{}], which has {}", count, name, first, count_));
  }
  return address(first);
}

void Allocation::read(std::size_t first, std::size_t count, void* to) const {
  copy(to, addressOfRun(first, count), count * type_.bytes, hipMemcpyDeviceToHost);
}

void Allocation::write(std::size_t first, std::size_t count, const void* from) {
  copy(addressOfRun(first, count), from, count * type_.bytes, hipMemcpyHostToDevice);
  if (hasValues() && count != 0) std::memcpy(&values_[first * type_.bytes], from, count * type_.bytes);
}

std::string Allocation::damage() const {
  std::vector<std::byte> zone(guardBytes_);
  const auto written = [](std::byte byte) { return byte != kGuardByte; };
  copy(zone.data(), address(count_), guardBytes_, hipMemcpyDeviceToHost);
  if (const auto found = std::find_if(zone.begin(), zone.end(), written); found != zone.end()) {
    return fmt::format("past the end of {}, at byte {} of its {}", name, bytes() + (found - zone.begin()),
                       bytes());
  }
  copy(zone.data(), start_, guardBytes_, hipMemcpyDeviceToHost);
  if (const auto found = std::find_if(zone.begin(), zone.end(), written); found != zone.end()) {
    return fmt::format("before the start of {}, at byte {}", name, found - zone.end());
  }
  return {};
}

}  // namespace gcnkit
