#include "emu/checks/races/byte_set.h"

namespace gcnkit::emu::checks {
namespace {

// The bits of one word that stand for bytes in the range.
u64 bitsOf(u32 word, u32 first, u32 end) {
  const u32 start = word * 64;
  return ~u64{0} << (std::max(first, start) - start) & ~u64{0} >> (start + 64 - std::min(end, start + 64));
}

}  // namespace

void ByteSet::widen(u32 firstWord, u32 endWord) {
  if (words_.empty()) firstWord_ = firstWord;
  if (firstWord < firstWord_) words_.insert(words_.begin(), firstWord_ - firstWord, 0);
  firstWord_ = std::min(firstWord, firstWord_);
  if (endWord > this->endWord()) words_.resize(endWord - firstWord_);
}

void ByteSet::add(const LdsPlaces& places) {
  if (places.pattern != Pattern::Scattered) return add(places.first, places.end);
  if (containsAll(places.first, places.end)) return;
  cover(places.first / 64, (places.end + 63) / 64);
  const u64 ofLane = (u64{1} << places.bytes) - 1;
  u64* words = words_.data();
  forEachLane(places.lanes,
              [&, start = places.immediate - firstWord_ * 64, bytes = places.bytes](unsigned lane) {
                const u32 byte = places.offsets[lane] + start;
                words[byte / 64] |= ofLane << byte % 64;
                if (byte % 64 + bytes > 64) words[byte / 64 + 1] |= ofLane >> (64 - byte % 64);
              });
}

void ByteSet::add(const ByteSet& other) {
  if (other.words_.empty()) return;
  cover(other.firstWord_, other.endWord());
  for (u32 word = other.firstWord_; word < other.endWord(); ++word)
    words_[word - firstWord_] |= other.word(word);
}

bool ByteSet::containsAll(u32 first, u32 end) const {
  for (u32 index = first / 64; index * 64 < end; ++index) {
    if ((bitsOf(index, first, end) & ~word(index)) != 0) return false;
  }
  return true;
}

std::optional<u32> ByteSet::firstShared(const ByteSet& other) const {
  const u32 end = std::min(endWord(), other.endWord());
  for (u32 index = std::max(firstWord_, other.firstWord_); index < end; ++index) {
    if (const u64 shared = word(index) & other.word(index); shared != 0)
      return index * 64 + std::countr_zero(shared);
  }
  return std::nullopt;
}

}  // namespace gcnkit::emu::checks
