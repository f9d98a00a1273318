#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "emu/checks/lds_access.h"

namespace gcnkit::emu::checks {

// Some bytes of LDS, as a bit for each. It has words only from the lowest to the highest.
class ByteSet {
 public:
  void add(const LdsPlaces& places);
  void add(const ByteSet& other);
  void add(u32 first, u32 end) {
    cover(first / 64, (end + 63) / 64);
    u64* word = &words_[first / 64 - firstWord_];
    u64 bits = ~u64{0} << first % 64;
#pragma clang loop vectorize(disable) unroll(disable)
    for (u32 left = (end - 1) / 64 - first / 64; left != 0; --left) *word++ |= std::exchange(bits, ~u64{0});
    *word |= bits & ~u64{0} >> -end % 64;
  }
  void addWord(u32 index, u64 bits) {
    cover(index, index + 1);
    words_[index - firstWord_] |= bits;
  }

  // Word n is for the bytes from 64 n on.
  u32 firstWord() const { return firstWord_; }
  u32 endWord() const { return firstWord_ + words_.size(); }
  u64 word(u32 index) const { return index - firstWord_ < words_.size() ? words_[index - firstWord_] : 0; }

  bool contains(u32 byte) const { return (word(byte / 64) >> byte % 64 & 1) != 0; }
  bool containsAll(u32 first, u32 end) const;
  std::optional<u32> firstShared(const ByteSet& other) const;

 private:
  void cover(u32 firstWord, u32 endWord) {
    if (firstWord < firstWord_ || endWord > this->endWord()) widen(firstWord, endWord);
  }
  void widen(u32 firstWord, u32 endWord);

  u32 firstWord_ = 0;
  std::vector<u64> words_;
};

}  // namespace gcnkit::emu::checks
