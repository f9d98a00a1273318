#include "emu/checks/unwritten/lds_marks.h"

#include "emu/checks/state.h"
#include "emu/checks/unwritten/transfers.h"
#include "emu/dispatch.h"
#include "emu/entry_layout.h"
#include "emu/program.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::checks {

namespace {

using isa::Direction;
using Halves = u16 __attribute__((ext_vector_type(2 * kChunkLanes)));

// Zero in each half that is as LDS starts.
Halves besidesJunk(Chunk data) { return bitCast<Halves>(data ^ kJunk); }

template <unsigned kSize>
bool isAligned(const LdsPlaces& places) {
  const u32 low = places.bytes == sizeof(u16) ? 1 : 3;
  if (places.pattern != Pattern::Scattered) return (places.first & low) == 0;
  u64 misaligned = 0;
  for (unsigned first = 0; first < kSize; first += kChunkLanes)
    misaligned |= lanesOf(((loadChunk(places.offsets + first) + places.immediate) & low) != 0, first);
  return (misaligned & places.lanes) == 0;
}

template <unsigned kSize>
bool looksLikeJunk(const u32* rows, const LdsPlaces& places) {
  u64 lanes = 0;
  for (unsigned first = 0; first < kSize; first += kChunkLanes) {
    const Chunk data = loadChunk(rows + first);
    Halves least = besidesJunk(places.bytes == sizeof(u16) ? data << 16 | (data & 0xffff) : data);
#pragma clang loop unroll(disable)
    for (unsigned dword = 1; dword < places.bytes / sizeof(u32); ++dword)
      least = __builtin_elementwise_min(least, besidesJunk(loadChunk(rows + dword * kRow + first)));
    lanes |= lanesOf(bitCast<Chunk>(least == 0) != 0, first);
  }
  return (lanes & places.lanes) != 0;
}

}  // namespace

// The marks are moved by the code that moves the data, with a spare wave's registers.
class LdsMarks::Places final : public MarkedPlaces {
 public:
  Places(LdsMarks& lds, Wave& wave, const Transfer& transfer, const LdsPlaces& places)
      : lds_(lds), wave_(wave), transfer_(transfer), places_(places) {}

  std::optional<Origin> load(MarkRows& rows) override {
    forEachLane(lds_.stored_ & places_.zones, [&](unsigned zone) {
      const u32 first = zone * lds_.zones_.bytes();
      if (!lds_.hasMarks(first, std::min(first + lds_.zones_.bytes(), lds_.size_)))
        lds_.marked_ &= ~(u64{1} << zone);
    });
    lds_.stored_ &= ~places_.zones;
    if ((lds_.marked_ & places_.zones) == 0) return std::nullopt;
    if (places_.pattern != Pattern::Scattered && !lds_.hasMarks(places_.first, places_.end))
      return std::nullopt;

    Wave& spare = spareWave(wave_);
    move(spare, Direction::Load);
    std::copy_n(spare.file + kTemporaryRows, slots(), rows.bits);
    if (places_.bytes == sizeof(u32)) overlookNeighbours(rows.bits);
    const auto [dword, lanes] = rows.firstMarked(wave_, places_.bytes, places_.lanes);
    if (lanes == 0) return std::nullopt;
    const unsigned lane = std::countr_zero(lanes);
    const u32 address = places_.address(lane) + 4 * dword + std::countr_zero(rows.row(dword)[lane]) / 8;
    if (!lds_.origins_.empty() && lds_.origins_[address / 4].reader != nullptr)
      return lds_.origins_[address / 4];
    return Origin{.where = address, .kind = Origin::Kind::Lds};
  }

  void store(const MarkRows* rows, const Origin& origin) override {
    lds_.stored_ |= places_.zones;
    if (rows == nullptr && places_.pattern != Pattern::Scattered) {
      std::fill(&lds_.bits_[places_.first], &lds_.bits_[places_.end], 0);
      return;
    }
    Wave& spare = spareWave(wave_);
    if (rows == nullptr) {
      std::fill_n(spare.file + kTemporaryRows, slots(), 0);
    } else {
      std::copy_n(rows->bits, slots(), spare.file + kTemporaryRows);
      lds_.marked_ |= places_.zones;
      noteOrigin(origin);
    }
    move(spare, Direction::Store);
  }

 private:
  unsigned slots() const { return (places_.bytes + 3) / 4 * kRow; }

  // An atomic on a byte or a half compiles to a compare-and-swap loop on its dword. That compares the
  // neighbouring bytes only with themselves, so it does not matter whether they were written.
  void overlookNeighbours(u32* row) const {
    const u64 partly = places_.lanes & lanesWhere(wave_, row, [](Chunk bits) { return bits + 1 > 1; });
    if (partly == 0) return;
    LoadRoles& roles = wave_.group->dispatch().program.loadRoles;
    if (transfer_.direction == Direction::Atomic || roles.of(transfer_.instruction->address).steersAtomic)
      forEachLane(partly, [&](unsigned lane) { row[lane] = 0; });
  }

  void move(Wave& spare, Direction direction) const {
    const u64 base = reinterpret_cast<u64>(lds_.bits_.data()) + places_.immediate;
    plainMover(direction, places_.bytes)(spare, {.data = kTemporaryRows},
                                         {base, places_.offsets, places_.lanes}, places_.pattern);
  }

  void noteOrigin(const Origin& origin) const {
    lds_.origins_.resize((lds_.size_ + 3) / 4);
    forEachLane(places_.lanes, [&](unsigned lane) {
      const u32 address = places_.address(lane);
      for (u32 dword = address / 4; dword * 4 < address + places_.bytes; ++dword)
        lds_.origins_[dword] = origin;
    });
  }

  LdsMarks& lds_;
  Wave& wave_;
  const Transfer& transfer_;
  const LdsPlaces& places_;
};

void LdsMarks::start() {
  constexpr u32 kFirstReview = 64;
  marked_ = size_ != 0 ? zones_.of(0, size_) : 0;
  spelt_ = stored_ = accesses_ = 0;
  nextReview_ = kFirstReview + size_ / sizeof(Chunk);
  origins_.clear();
}

bool LdsMarks::hasMarks(u32 first, u32 end) const {
  for (; first + sizeof(Chunk) <= end; first += sizeof(Chunk)) {
    if (__builtin_reduce_or(loadChunk(&bits_[first])) != 0) return true;
  }
  return std::any_of(&bits_[first], &bits_[end], [](u8 bits) { return bits != 0; });
}

// Finds the zones that no longer hold any junk. LDS is allocated in whole chunks.
[[gnu::noinline]] void LdsMarks::review(const Wave& wave, u64 zones) {
  forEachLane(zones & marked_ & ~spelt_, [&](unsigned zone) {
    const u32 end = std::min((zone + 1) * zones_.bytes(), size_);
    for (u32 first = zone * zones_.bytes(); first < end; first += sizeof(Chunk)) {
      if (__builtin_reduce_min(besidesJunk(loadChunk(&wave.lds[first]))) == 0) return;
    }
    marked_ &= ~(u64{1} << zone);
  });
}

void LdsMarks::spellOut(const Wave& wave, u64 zones) {
  bits_.resize(size_ + sizeof(Chunk));
  forEachLane(zones & ~spelt_, [&](unsigned zone) {
    const u32 end = std::min((zone + 1) * zones_.bytes(), size_);
    for (u32 first = zone * zones_.bytes(); first < end; first += sizeof(Chunk)) {
      const Chunk junk = bitCast<Chunk>(besidesJunk(loadChunk(&wave.lds[first])) == 0);
      storeChunk(&bits_[first], mayHaveMarks(u64{1} << zone) ? junk : Chunk{});
    }
  });
  spelt_ |= zones;
}

[[gnu::noinline]] void LdsMarks::moveMarks(Wave& wave, const Transfer& transfer, const LdsPlaces& places) {
  review(wave, places.zones);
  if (!mayHaveMarks(places.zones) && wave.checks->marked == nullptr) return;
  spellOut(wave, places.zones);
  Places marked(*this, wave, transfer, places);
  transferMarks(wave, transfer, places.lanes, marked);
}

template <unsigned kSize>
void LdsMarks::moveOfSize(Wave& wave, const Transfer& transfer, const LdsPlaces& places) {
  const u32* data = wave.file + transfer.data;
  const bool dataTells = (marked_ & spelt_ & places.zones) == 0 && places.bytes >= sizeof(u16) &&
                         transfer.direction != Direction::Atomic && wave.checks->marked == nullptr &&
                         isAligned<kSize>(places);
  if (!dataTells || transfer.direction == Direction::Store) {
    if (!dataTells || looksLikeJunk<kSize>(data, places)) moveMarks(wave, transfer, places);
    return places.move(wave, transfer);
  }
  alignas(64) u32 offsets[kMaxLanes];  // which the load may overwrite
  copyRow(offsets, places.offsets, kSize);
  places.move(wave, transfer);
  if (!looksLikeJunk<kSize>(data, places)) return;
  LdsPlaces before = places;
  before.offsets = offsets;
  moveMarks(wave, transfer, before);
}

[[gnu::noinline]] void LdsMarks::move(Wave& wave, const Transfer& transfer, const LdsPlaces& places) {
  if (++accesses_ == nextReview_) {
    nextReview_ *= 2;
    review(wave, ~u64{0});
  }
  wave.size == 64 ? moveOfSize<64>(wave, transfer, places) : moveOfSize<32>(wave, transfer, places);
}

}  // namespace gcnkit::emu::checks
