#pragma once

#include <optional>
#include <vector>

#include "emu/checks/lds_access.h"

namespace gcnkit::emu::checks {

// Some bytes of LDS, as a bit for each. It has words only from the lowest to the highest.
class ByteSet {
 public:
  void add(const LdsPlaces& places);
  void add(const ByteSet& other);
  void add(u32 first, u32 end);
  void addWord(u32 index, u64 bits);

  // Word n is for the bytes from 64 n on.
  u32 firstWord() const { return firstWord_; }
  u32 endWord() const { return firstWord_ + words_.size(); }
  u64 word(u32 index) const { return index - firstWord_ < words_.size() ? words_[index - firstWord_] : 0; }

  bool contains(u32 byte) const { return (word(byte / 64) >> byte % 64 & 1) != 0; }
  bool containsAll(u32 first, u32 end) const;
  std::optional<u32> firstShared(const ByteSet& other) const;

 private:
  void cover(u32 firstWord, u32 endWord);

  u32 firstWord_ = 0;
  std::vector<u64> words_;
};

}  // namespace gcnkit::emu::checks
