#pragma once

#include <vector>

#include "emu/checks/lds_access.h"
#include "emu/checks/unwritten/marks.h"

namespace gcnkit::emu::checks {

// The marks of a workgroup's LDS: a byte for each of its bytes. Once a zone has none, it costs nothing.
class LdsMarks {
 public:
  explicit LdsMarks(u32 bytes) : size_(bytes), zones_(bytes) {}

  void start();
  bool mayHaveMarks(u64 zones) const { return (marked_ & zones) != 0; }
  void access(Wave& wave, const Transfer& transfer, const LdsPlaces& places);

 private:
  class Places;

  bool hasMarks(u32 first, u32 end) const;

  u32 size_;
  Zones zones_;
  // A bit for each zone.
  u64 marked_ = 0;    // it may have marks
  u64 unfilled_ = 0;  // all of it is marked, although `bits_` does not say so yet
  u64 stored_ = 0;    // to, since it was last searched for marks
  std::vector<u8> bits_;
  std::vector<Origin> origins_;  // of the marks that were stored, for each dword; empty until some are
};

}  // namespace gcnkit::emu::checks
