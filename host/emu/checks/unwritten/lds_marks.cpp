#include "emu/checks/unwritten/lds_marks.h"

#include "emu/checks/site.h"
#include "emu/checks/unwritten/transfers.h"
#include "emu/dispatch.h"
#include "emu/program.h"
#include "emu/workgroup.h"

namespace gcnkit::emu::checks {

using isa::Direction;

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
  marked_ = unfilled_ = ~u64{0};
  stored_ = 0;
  origins_.clear();
}

bool LdsMarks::hasMarks(u32 first, u32 end) const {
  for (; first + sizeof(Chunk) <= end; first += sizeof(Chunk)) {
    if (__builtin_reduce_or(loadChunk(&bits_[first])) != 0) return true;
  }
  return std::any_of(&bits_[first], &bits_[end], [](u8 bits) { return bits != 0; });
}

void LdsMarks::access(Wave& wave, const Transfer& transfer, const LdsPlaces& places) {
  bits_.resize(size_ + zones_.bytes());
  forEachLane(unfilled_ & places.zones,
              [&](unsigned zone) { std::fill_n(&bits_[zone * zones_.bytes()], zones_.bytes(), 0xff); });
  unfilled_ &= ~places.zones;
  Places marked(*this, wave, transfer, places);
  transferMarks(wave, transfer, places.lanes, marked);
}

}  // namespace gcnkit::emu::checks
