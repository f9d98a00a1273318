#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "emu/checks/counts.h"
#include "emu/checks/races/canvas.h"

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
  u64 time;                                         // among the epoch's accesses
  u8 wave;
  isa::Direction direction;
  bool returns;  // an atomic's old value
  Queue queue;
  bool afterSignal = false;  // of that barrier
  bool examined = false;     // against every other access with this flag

  bool reads() const { return direction == isa::Direction::Load || returns; }
};

// One cache line, laid out to be written with few instructions.
struct alignas(64) LoggedAccess {
  Transfer transfer;
  u64 lanes;
  u32 lowest;
  u32 highest;
  u32 immediate;
  u32 offsetsRow;  // if they are scattered
  u32 dataRow;     // of a store
  Pattern pattern;
  u8 wave;
  bool counted;  // it has a Flight. It needs none if it is proved to finish in its epoch

  u32 first() const { return lowest + immediate; }
  u32 end() const { return highest + immediate + transfer.bytes; }
};

// An access that may be in flight at a barrier.
struct Flight {
  Actor actor;
  i64 number;  // in its queue
};

// One or more accesses by one instruction of one wave. The actor has the time of the first.
struct Footprint {
  Actor actor;
  u64 lastTime;
  bool uniform = true;  // the lanes of each access share one address
  ByteSet bytes{};
};

// The accesses to LDS from one barrier to the next, which nothing but a flag can put in order.
class Epoch {
 public:
  // The time of all that is carried over from an earlier epoch.
  static constexpr u64 kEarlier = 1;

  void clear();
  bool hasRoom() const { return next_ < room_; }
  void grow();
  // There must be room.
  [[gnu::always_inline]] void add(unsigned wave, const Transfer& transfer, const LaneAddresses& addresses,
                                  u32 immediate, Extent extent, const u32* data, unsigned waveSize) {
    LoggedAccess& access = *next_++;
    access.transfer = transfer;
    access.lanes = addresses.lanes;
    access.lowest = extent.lowest;
    access.highest = extent.highest;
    access.immediate = immediate;
    access.pattern = extent.pattern;
    access.wave = wave;
    access.counted = false;
    if (extent.pattern == Pattern::Scattered)
      access.offsetsRow = keepOffsets(wave, addresses.offsets, waveSize);
    if (transfer.direction != isa::Direction::Store) return;
    access.dataRow = keep(data, waveSize);
#pragma clang loop unroll(disable)
    for (unsigned dword = 1; dword * 4 < transfer.bytes; ++dword) keep(data + dword * kRow, waveSize);
  }
  // Of the access just added.
  void count(Queue queue, i64 number);
  void addFrom(const Epoch& other, const LoggedAccess& access, const Flight& flight, unsigned waveSize);
  // The log, as a footprint for each instruction and wave.
  std::vector<Footprint> summarise(Canvas& canvas) const;
  // Bounds the memory of a long epoch: that summary takes the place of the finished accesses. They must have
  // been examined.
  void fold(std::span<const Footprint> summary, const std::array<Counts, kMaxWaves>& counts,
            std::span<const std::byte> lds, unsigned waveSize);

  std::span<const LoggedAccess> log() const { return {log_.data(), next_}; }
  bool isEmpty() const { return log().empty() && folded_.empty(); }
  bool isFull() const { return log().size() >= limit_; }
  Flight flightOf(const LoggedAccess& access) const;
  bool isExamined(const LoggedAccess& access) const {
    return access.counted && flightOf(access).actor.examined;
  }
  LdsPlaces placesOf(const LoggedAccess& access) const;
  const u32* dataOf(const LoggedAccess& access) const;

  using FootprintKey = std::pair<const isa::Instruction*, unsigned>;  // with the wave and the direction
  const std::map<FootprintKey, Footprint>& folded() const { return folded_; }
  // LDS as it was at the last fold.
  std::span<const std::byte> foldedValues() const { return foldedValues_; }

  // Only accesses that reach these can race.
  u64 contestedZones(Zones zones, unsigned waves) const;
  // False if no two of the logged accesses in these zones conflict.
  bool mayConflict(Zones zones, u64 contested, Canvas& canvas) const;

 private:
  static constexpr u64 kFirstTime = kEarlier + 1;
  static constexpr std::size_t kBatch = 1024;
  static constexpr u32 kMostRowsOfAccess = 5;
  static constexpr unsigned kRecentRows = 8;

  struct alignas(64) Row {
    Row() {}  // NOLINT(*-member-init, *-use-equals-default): it is filled at once
    u32 lanes[kMaxLanes];
  };

  void restartLog();
  void findRoom();

  [[gnu::always_inline]] u32 keep(const u32* row, unsigned waveSize) {
    copyRow(rows_[usedRows_].lanes, row, waveSize);
    return usedRows_++;
  }

  // A tiled kernel makes many accesses from each address register, and they share a row.
  [[gnu::always_inline]] u32 keepOffsets(unsigned wave, const u32* offsets, unsigned waveSize) {
    u32& recent = recentRows_[wave][reinterpret_cast<u64>(offsets) / sizeof(Row) % kRecentRows];
    if (recent < usedRows_) {
      Chunk differences = 0;
      for (unsigned first = 0; first < waveSize; first += kChunkLanes)
        differences |= loadChunk(rows_[recent].lanes + first) ^ loadChunk(offsets + first);
      if (__builtin_reduce_or(differences) == 0) return recent;
    }
    return recent = keep(offsets, waveSize);
  }

  std::vector<LoggedAccess> log_;
  std::vector<Row> rows_;
  std::vector<Flight> flights_;  // beside the log
  LoggedAccess* next_ = nullptr;
  LoggedAccess* room_ = nullptr;  // accesses up to here are sure to fit, and are within the limit
  u32 usedRows_ = 0;
  u64 firstTime_ = kFirstTime;  // of the log
  std::size_t limit_ = kBatch;
  std::map<FootprintKey, Footprint> folded_;
  std::vector<std::byte> foldedValues_;
  std::vector<ByteSet> lookedUp_;  // by the folded loads of each wave; empty before a fold
  u32 recentRows_[kMaxWaves][kRecentRows] = {};
};

}  // namespace gcnkit::emu::checks
