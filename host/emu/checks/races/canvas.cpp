#include "emu/checks/races/canvas.h"

#include <array>
#include <functional>
#include <numeric>

namespace gcnkit::emu::checks {
namespace {

constexpr u32 kWord = 64;  // the bytes that one word of a ByteSet stands for

// Each has four bits, so none has all of another's, and an OR of many bytes shows any other among them.
constexpr auto kPaints = [] {
  std::array<u64, Canvas::kColours> paints{};
  for (unsigned byte = 0, found = 0; found < paints.size(); ++byte) {
    if (std::popcount(byte) == 4) paints[found++] = byte * u64{0x0101010101010101};
  }
  return paints;
}();

// Calls visit(byte, Piece{}) for pieces that cover each lane's bytes, and may overlap.
template <class Visit>
void forEachPiece(const LdsPlaces& places, Visit visit) {
  const auto pieces = [&](auto piece, u32 start) {
    const u32* offsets = places.offsets;
    if ((places.lanes & (places.lanes + 1)) != 0)
      return forEachLane(places.lanes, [&](unsigned lane) { visit(offsets[lane] + start, piece); });
#pragma clang loop vectorize(disable) unroll_count(8)
    for (int lane = 0, count = std::popcount(places.lanes); lane < count; ++lane)
      visit(offsets[lane] + start, piece);
  };
  if (places.bytes == sizeof(u8)) return pieces(u8{}, places.immediate);
  if (places.bytes == sizeof(u16)) return pieces(u16{}, places.immediate);
  if (places.bytes == sizeof(u32)) return pieces(u32{}, places.immediate);
  pieces(u64{}, places.immediate);
  if (places.bytes > sizeof(u64)) pieces(u64{}, places.immediate + places.bytes - sizeof(u64));
}

}  // namespace

u8* Canvas::bytes() {
  if (bytes_.empty()) bytes_.resize(size_ + kWord);
  return bytes_.data();
}

void Canvas::paint(const LdsPlaces& places, unsigned colour) {
  first_ = std::min(first_, places.first);
  end_ = std::max(end_, places.end);
  u8* canvas = bytes();
  const u64 paint = kPaints[colour];
  if (places.pattern != Pattern::Scattered)
    return std::fill(canvas + places.first, canvas + places.end, static_cast<u8>(paint));
  forEachPiece(places, [=](u32 byte, auto piece) { std::memcpy(canvas + byte, &paint, sizeof piece); });
}

bool Canvas::hasOtherColour(const LdsPlaces& places, unsigned colour) {
  if (places.end <= first_ || places.first >= end_) return false;
  const u8* canvas = bytes();
  u64 found = 0;
  if (places.pattern == Pattern::Scattered) {
    forEachPiece(places, [&](u32 byte, auto piece) {
      std::memcpy(&piece, canvas + byte, sizeof piece);
      found |= piece;
    });
  } else {
    found = std::reduce(canvas + places.first, canvas + places.end, u8{0}, std::bit_or<u8>{});
  }
  return (found & ~kPaints[colour]) != 0;
}

void Canvas::moveInto(ByteSet& set) {
  using Bytes = u8 __attribute__((ext_vector_type(kWord)));
  using Bits = bool __attribute__((ext_vector_type(kWord)));
  for (u32 word = first_ / kWord; word * kWord < end_; ++word) {
    const auto painted = bitCast<Bytes>(loadChunk(&bytes_[word * kWord]));
    if (const auto bits = bitCast<u64>(__builtin_convertvector(painted != 0, Bits)); bits != 0)
      set.addWord(word, bits);
  }
  wipe();
}

void Canvas::wipe() {
  if (end_ != 0) std::fill(&bytes_[first_], &bytes_[end_], 0);
  first_ = ~0U;
  end_ = 0;
}

}  // namespace gcnkit::emu::checks
