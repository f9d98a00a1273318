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

u64 lanesWithJunk(Halves besides, unsigned first) {
  const auto dwords = bitCast<Chunk>(besides);
  return lanesOf(((dwords & 0xffff) == 0) | ((dwords & 0xffff0000) == 0), first);
}

template <unsigned kSize>
bool isAligned(const LaneAddresses& addresses, Extent extent, unsigned bytes) {
  const u32 low = bytes == sizeof(u16) ? 1 : 3;
  u64 misaligned = 0;
  for (unsigned first = 0; extent.pattern == Pattern::Scattered && first < kSize; first += kChunkLanes)
    misaligned |= lanesOf((loadChunk(addresses.offsets + first) & low) != 0, first);
  return ((misaligned & addresses.lanes) | ((addresses.base | extent.lowest) & low)) == 0;
}

template <unsigned kSize>
u64 lanesLikeJunk(const u32* rows, unsigned bytes) {
  u64 junk = 0;
#pragma clang loop unroll(disable)
  for (unsigned row = 0; row * sizeof(u32) < bytes; ++row) {
    for (unsigned first = 0; first < kSize; first += kChunkLanes) {
      const Chunk data = loadChunk(rows + row * kRow + first);
      junk |= lanesWithJunk(besidesJunk(bytes == sizeof(u16) ? data << 16 | (data & 0xffff) : data), first);
    }
  }
  return junk;
}

// A load writes its rows in half chunks, and a CPU stalls on reading two such parts at once.
template <unsigned kSize>
bool looksLikeJunk(const u32* rows, unsigned bytes, u64 lanes) {
  if (bytes == sizeof(u16) || lanes != ~u64{0} >> (64 - kSize))
    return (lanesLikeJunk<kSize>(rows, bytes) & lanes) != 0;
  using HalfChunk = u16 __attribute__((ext_vector_type(kChunkLanes), aligned(4)));
  HalfChunk least = 0xffff;
#pragma clang loop unroll(disable)
  for (const u32* row = rows; row != rows + bytes / sizeof(u32) * kRow; row += kRow) {
    for (unsigned first = 0; first < kSize; first += kChunkLanes / 2) {
      HalfChunk data;
      std::memcpy(&data, row + first, sizeof data);
      least = __builtin_elementwise_min(least, data ^ besidesJunk(0).lo);
    }
  }
  return __builtin_reduce_or(least == 0) != 0;
}

}  // namespace

// The marks are moved by the code that moves the data, with a spare wave's registers.
class LdsMarks::Places final : public MarkedPlaces {
 public:
  Places(LdsMarks& lds, Wave& wave, const Transfer& transfer, const LdsPlaces& places)
      : lds_(lds), wave_(wave), transfer_(transfer), places_(places), zones_(lds.zones_.of(places)) {}

  std::optional<Origin> load(MarkRows& rows) override {
    forEachLane(lds_.stored_ & zones_, [&](unsigned zone) {
      const u32 first = zone * lds_.zones_.bytes();
      if (!lds_.hasMarks(first, std::min(first + lds_.zones_.bytes(), lds_.size_)))
        lds_.marked_ &= ~(u64{1} << zone);
    });
    lds_.stored_ &= ~zones_;
    if ((lds_.marked_ & zones_) == 0) return std::nullopt;
    if (places_.pattern != Pattern::Scattered && !lds_.hasMarks(places_.first, places_.end))
      return std::nullopt;

    Wave& spare = spareWave(wave_);
    move(spare, Direction::Load);
    std::copy_n(spare.file + kTemporaryRows, slots(), rows.bits);
    if (places_.bytes == sizeof(u32)) overlookNeighbours(rows.bits);
    const auto [dword, lanes] = rows.firstMarked(wave_, places_.bytes, places_.lanes);
    if (lanes == 0) return std::nullopt;
    wave_.checks->group.distrust();
    const unsigned lane = std::countr_zero(lanes);
    const u32 address = places_.address(lane) + 4 * dword + std::countr_zero(rows.row(dword)[lane]) / 8;
    if (!lds_.origins_.empty() && lds_.origins_[address / 4].reader != nullptr)
      return lds_.origins_[address / 4];
    return Origin{.where = address, .kind = Origin::Kind::Lds};
  }

  void store(const MarkRows* rows, const Origin& origin) override {
    lds_.stored_ |= zones_;
    if (rows == nullptr && places_.pattern != Pattern::Scattered) {
      std::fill(&lds_.bits_[places_.first], &lds_.bits_[places_.end], 0);
      return;
    }
    Wave& spare = spareWave(wave_);
    if (rows == nullptr) {
      std::fill_n(spare.file + kTemporaryRows, slots(), 0);
    } else {
      std::copy_n(rows->bits, slots(), spare.file + kTemporaryRows);
      lds_.marked_ |= zones_;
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
  u64 zones_;
};

void LdsMarks::start(bool watched) {
  marked_ = watched ? zones_.of(0, size_) : 0;
  spelt_ = stored_ = accesses_ = 0;
  nextReview_ = size_ / (2 * sizeof(Chunk));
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
      if (lanesWithJunk(besidesJunk(loadChunk(&wave.lds[first])), 0) != 0) return;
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
      storeChunk(&bits_[first], (marked_ >> zone & 1) != 0 ? junk : Chunk{});
    }
  });
  spelt_ |= zones;
}

[[gnu::noinline]] void LdsMarks::moveMarks(Wave& wave, const Transfer& transfer, const LdsPlaces& places) {
  const u64 zones = zones_.of(places);
  if ((zones & marked_ & ~spelt_) != 0) review(wave, zones);
  if ((zones & marked_) == 0 && wave.checks->marked == nullptr) return;
  spellOut(wave, zones);
  Places marked(*this, wave, transfer, places);
  transferMarks(wave, transfer, places.lanes, marked);
}

[[gnu::noinline]] void LdsMarks::moveWithMarks(Wave& wave, const Transfer& transfer,
                                               const LaneAddresses& addresses, Extent extent) {
  moveMarks(wave, transfer, LdsPlaces::of(wave, transfer, addresses, extent));
  transfer.move(wave, addresses, extent.pattern);
}

template <unsigned kSize>
[[gnu::noinline, gnu::flatten]] void LdsMarks::load(Wave& wave, const Transfer& transfer,
                                                    const LaneAddresses& addresses, Extent extent) {
  alignas(64) u32 offsets[kMaxLanes];  // which the load may overwrite
  copyRow(offsets, addresses.offsets, kSize);
  transfer.mover(wave, transfer, addresses, extent.pattern);
  if (looksLikeJunk<kSize>(wave.file + transfer.data, transfer.bytes, addresses.lanes)) [[unlikely]]
    moveMarks(wave, transfer,
              LdsPlaces::of(wave, transfer, {addresses.base, offsets, addresses.lanes}, extent));
  if (accesses_ < nextReview_) return;
  nextReview_ = 2 * accesses_;
  review(wave, ~u64{0});
}

template <unsigned kSize>
[[gnu::flatten]] void LdsMarks::move(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                                     Extent extent) {
  ++accesses_;
  if (transfer.direction == Direction::Store && extent.pattern == Pattern::Contiguous) {
    const LdsPlaces places = LdsPlaces::of(wave, transfer, addresses, extent);
    marked_ &= spelt_ | ~zones_.within(places.first, places.end);
    if (!mayHaveMarks(places)) return transfer.move(wave, addresses, extent.pattern);
  }
  const bool dataTells =
      (spelt_ == 0 ||
       (marked_ & spelt_ & zones_.of(LdsPlaces::of(wave, transfer, addresses, extent))) == 0) &&
      transfer.bytes >= sizeof(u16) && isAligned<kSize>(addresses, extent, transfer.bytes);
  if (dataTells && transfer.direction == Direction::Load)
    return load<kSize>(wave, transfer, addresses, extent);
  if (!dataTells || transfer.direction == Direction::Atomic ||
      looksLikeJunk<kSize>(wave.file + transfer.data, transfer.bytes, addresses.lanes)) [[unlikely]]
    return moveWithMarks(wave, transfer, addresses, extent);
  transfer.move(wave, addresses, extent.pattern);
}

template void LdsMarks::move<32>(Wave&, const Transfer&, const LaneAddresses&, Extent);
template void LdsMarks::move<64>(Wave&, const Transfer&, const LaneAddresses&, Extent);

}  // namespace gcnkit::emu::checks
