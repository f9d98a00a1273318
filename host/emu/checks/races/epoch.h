#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "emu/checks/counts.h"
#include "emu/checks/races/byte_set.h"

namespace gcnkit::emu::checks {

inline constexpr unsigned kMaxWaves = 32;

// A T for each isa::Direction.
template <class T>
struct ByDirection : std::array<T, 3> {
  T& operator[](isa::Direction direction) { return this->data()[static_cast<unsigned>(direction)]; }
  const T& operator[](isa::Direction direction) const {
    return this->data()[static_cast<unsigned>(direction)];
  }
};

// Takes the places that one wave after another reaches, and finds those where two of them conflict.
class Contest {
 public:
  void addWave(u64 loads, u64 stores, u64 atomics) {
    contested_ |= (stores & (loads_ | stores_ | atomics_)) | (loads & (stores_ | atomics_)) |
                  (atomics & (stores_ | loads_));
    loads_ |= loads;
    stores_ |= stores;
    atomics_ |= atomics;
  }
  u64 contested() const { return contested_; }

 private:
  u64 loads_ = 0;
  u64 stores_ = 0;
  u64 atomics_ = 0;
  u64 contested_ = 0;
};

// Who made an access, and when.
struct Actor {
  const isa::Instruction* instruction;
  const isa::Instruction* outranBarrier = nullptr;  // which the wave signalled with the access unfinished
  u64 time;                                         // among the workgroup's accesses
  u8 wave;
  isa::Direction direction;
  bool returns;  // an atomic's old value
  Queue queue;
  bool afterSignal = false;  // of that barrier
  bool examined = false;     // against every other access with this flag

  bool reads() const { return direction == isa::Direction::Load || returns; }
};

struct LoggedAccess {
  Actor actor;
  LdsPlaces places;  // without its offsets
  i64 number;        // in its queue
  u32 offsetsRow;    // if they are scattered
  u32 dataRow;       // of a store
};

// One or more accesses by one instruction of one wave. The actor has the time of the first.
struct Footprint {
  Actor actor;
  u64 lastTime;
  u64 zones = 0;
  bool uniform = true;  // the lanes of each access share one address
  ByteSet bytes{};
};

// The accesses to LDS from one barrier to the next, which nothing but a flag can put in order.
class Epoch {
 public:
  void clear();
  bool hasRoom() const { return logged_ < room_; }
  void grow();
  // There must be room.
  [[gnu::always_inline]] void add(const Actor& actor, const LdsPlaces& places, i64 number, const u32* data,
                                  unsigned waveSize) {
    waves_ |= 1U << actor.wave;
    zones_[actor.wave][actor.direction] |= places.zones;
    const u32 offsetsRow = places.pattern == Pattern::Scattered ? keepOffsets(places.offsets, waveSize) : 0;
    log_[logged_++] = {actor, places, number, offsetsRow, usedRows_};
    for (unsigned dword = 0; actor.direction == isa::Direction::Store && dword * 4 < places.bytes; ++dword)
      keep(data + dword * kRow, waveSize);
  }
  void addFrom(const Epoch& other, const LoggedAccess& access, const Actor& actor, unsigned waveSize);
  // Bounds the memory of a long epoch: the finished accesses become footprints. They must have been examined.
  void fold(const std::array<Counts, kMaxWaves>& counts, std::span<const std::byte> lds, unsigned waveSize);

  std::span<const LoggedAccess> log() const { return {log_.data(), logged_}; }
  bool isFull() const { return logged_ >= limit_; }
  LdsPlaces placesOf(const LoggedAccess& access) const;
  const u32* dataOf(const LoggedAccess& access) const;

  using FootprintKey = std::pair<const isa::Instruction*, unsigned>;  // with the wave and the direction
  const std::map<FootprintKey, Footprint>& folded() const { return folded_; }
  // LDS as it was at the last fold.
  std::span<const std::byte> foldedValues() const { return foldedValues_; }

  u64 contestedZones() const;

 private:
  static constexpr std::size_t kBatch = 1024;
  static constexpr u32 kMostRowsOfAccess = 5;

  struct alignas(64) Row {
    Row() {}  // NOLINT(*-member-init, *-use-equals-default): it is filled at once
    u32 lanes[kMaxLanes];
  };

  void restartLog();

  u32 keep(const u32* row, unsigned waveSize) {
    u32* to = rows_[usedRows_].lanes;
    std::memcpy(to, row, sizeof(Row) / 2);
    if (waveSize == kMaxLanes) std::memcpy(to + kMaxLanes / 2, row + kMaxLanes / 2, sizeof(Row) / 2);
    return usedRows_++;
  }

  // A tiled kernel makes many accesses from each address register, and they share a row.
  [[gnu::always_inline]] u32 keepOffsets(const u32* offsets, unsigned waveSize) {
    u32& recent = recentRows_[reinterpret_cast<u64>(offsets) / sizeof(Row) % recentRows_.size()];
    if (recent < usedRows_) {
      const u32* kept = rows_[recent].lanes;
      const auto differences = [&](unsigned first) {
        return loadChunk(kept + first) ^ loadChunk(offsets + first);
      };
      const unsigned upper = waveSize - 2 * kChunkLanes;
      if (__builtin_reduce_or(differences(0) | differences(kChunkLanes) | differences(upper) |
                              differences(upper + kChunkLanes)) == 0)
        return recent;
    }
    return recent = keep(offsets, waveSize);
  }

  std::vector<LoggedAccess> log_;
  std::vector<Row> rows_;
  std::array<u32, 16> recentRows_{};
  std::size_t logged_ = 0;
  std::size_t room_ = 0;  // so many accesses are sure to fit
  u32 usedRows_ = 0;
  std::size_t limit_ = kBatch;
  std::map<FootprintKey, Footprint> folded_;
  std::vector<std::byte> foldedValues_;
  std::vector<ByteSet> lookedUp_;  // by the folded, scattered loads of each wave; empty before a fold
  u32 waves_ = 0;                  // a bit for each that has zones
  std::array<ByDirection<u64>, kMaxWaves> zones_{};
};

}  // namespace gcnkit::emu::checks
