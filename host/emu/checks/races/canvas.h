#pragma once

#include <vector>

#include "emu/checks/races/byte_set.h"

namespace gcnkit::emu::checks {

// A byte for each byte of LDS, which lanes can set faster than they can set bits. It is blank between uses.
class Canvas {
 public:
  static constexpr unsigned kColours = 70;

  explicit Canvas(u32 ldsBytes) : size_(ldsBytes) {}

  void paint(const LdsPlaces& places, unsigned colour = 0);
  bool hasOtherColour(const LdsPlaces& places, unsigned colour);
  // Both leave it blank.
  void moveInto(ByteSet& set);
  void wipe();

 private:
  u8* bytes();

  u32 size_;
  std::vector<u8> bytes_;
  // All that is painted lies between these.
  u32 first_ = ~0U;
  u32 end_ = 0;
};

}  // namespace gcnkit::emu::checks
