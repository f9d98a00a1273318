#pragma once

#include <mutex>
#include <string>

#include "emu/compiled/cuda/library.h"
#include "isa/types.h"

namespace gcnkit::emu::cuda {

// Throws Missing if there is no driver or no card.
void startDriver();

struct Shape {
  u32 blocks[3];
  u32 threads;
  u32 sharedBytes;
};

// The process's first card, for one thread at a time. Addresses on it are numbers.
class Card {
 public:
  Card();
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  ~Card();

  std::string name() const;
  int capability() const;

  // One block of memory, which is kept for the next caller. It takes the place of the last.
  u64 workspace(u64 bytes) const;
  void write(u64 to, const void* from, u64 bytes) const;
  void read(void* to, u64 from, u64 bytes) const;

  // The image is a cubin or PTX.
  void* load(const std::string& image) const;
  void unload(void* module) const;
  u64 variable(void* module, const char* name) const;
  // These wait for the end, and return the seconds that the card took.
  double run(void* module, const char* kernel, const Shape& shape, void** arguments = nullptr) const;
  double copy(u64 to, u64 from, u64 bytes) const;

 private:
  std::unique_lock<std::mutex> turn_;
};

}  // namespace gcnkit::emu::cuda
