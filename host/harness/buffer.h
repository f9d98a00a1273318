#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "harness/values.h"

namespace gcnkit {

// Device memory, between guard zones if asked, with a copy of what the test put in it.
class Allocation {
 public:
  // With no `values`, every byte is kUnwritten.
  Allocation(ValueType type, std::size_t count, const void* values, bool guardZones);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  static constexpr int kUnwritten = 0xcd;

  ValueType type() const { return type_; }
  std::size_t count() const { return count_; }
  std::size_t bytes() const { return count_ * type_.bytes; }
  std::byte* address(std::size_t index) const;
  bool hasValues() const { return !values_.empty(); }
  const std::byte* value(std::size_t index) const;
  void read(std::size_t first, std::size_t count, void* to) const;
  void write(std::size_t first, std::size_t count, const void* from);
  // Where a guard zone was written, in words; empty if neither was.
  std::string damage() const;

  std::string name = "buffer";  // of the kernel argument that it last was

 private:
  std::byte* addressOfRun(std::size_t first, std::size_t count) const;

  ValueType type_;
  std::size_t count_;
  std::size_t guardBytes_;
  std::byte* start_ = nullptr;
  std::vector<std::byte> values_;
};

bool testHasGuardZones();

// A pointer into a Buffer.
struct BufferPointer {
  std::shared_ptr<Allocation> allocation;
  std::size_t index = 0;
};

// An array on the device, freed when it goes out of scope. As a kernel's argument it is a pointer to its
// start.
template <class T>
class Buffer {
 public:
  explicit Buffer(const std::vector<T>& values) : Buffer(values.size(), values.data()) {}
  // An output, filled with a pattern that stands out where the kernel stores nothing.
  explicit Buffer(std::size_t count) : Buffer(count, nullptr) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;
  ~Buffer() = default;

  std::size_t size() const { return allocation_->count(); }
  // The value that the test put there, whatever a kernel has stored since.
  T operator[](std::size_t index) const {
    T value;
    std::memcpy(&value, allocation_->value(index), sizeof value);
    return value;
  }
  // What the device holds now.
  std::vector<T> read() const { return read(0, size()); }
  std::vector<T> read(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    allocation_->read(first, count, values.data());
    return values;
  }
  void write(std::size_t first, const std::vector<T>& values) {
    allocation_->write(first, values.size(), values.data());
  }
  BufferPointer at(std::size_t index) const { return {allocation_, index}; }

 private:
  Buffer(std::size_t count, const T* values)
      : allocation_(std::make_shared<Allocation>(ValueType::of<T>(), count, values, testHasGuardZones())) {}

  std::shared_ptr<Allocation> allocation_;
};

}  // namespace gcnkit
