#pragma once

#include <vector>

#include "emu/checks/unwritten/facts.h"
#include "emu/checks/unwritten/register_marks.h"

namespace gcnkit::emu::checks {

// The registers that a run of instructions reads before it writes them, and those that it writes. EXEC must
// be the same for all of them.
class Usage {
 public:
  void add(const Facts& facts);

  // A quick test. If it is false, there is nothing to do.
  bool mayTouchMarks(const RegisterMarks& marks) const {
    for (unsigned word = 0; word < kQuickWords; ++word) {
      if ((marks.marked[quickIndex_[word]] & quickTouched_[word]) != 0) [[unlikely]]
        return true;
    }
    return false;
  }
  // If the instructions read no mark, clears those that they overwrite and returns true. They need no further
  // watching then.
  bool applyIfClean(const Wave& wave, RegisterMarks& marks) const;

 private:
  static constexpr unsigned kQuickWords = 5;

  // One word of a UnitSet. Few are in use.
  struct Word {
    u64 index;
    u64 touched = 0;
    u64 readsAll = 0;  // lanes, or a scalar
    u64 readsActive = 0;
    u64 writesAll = 0;
    u64 writesActive = 0;
  };
  struct OneLane {
    u16 index;
    u8 lane;

    bool operator==(const OneLane&) const = default;
  };

  void copyQuickWords();
  Word& wordOf(unsigned unit);
  void addTouch(const Touch& touch, bool writes);
  bool readsMarks(u64 exec, RegisterMarks& marks) const;

  // A copy of what the first test needs, which takes no loop and one cache line.
  u64 quickTouched_[kQuickWords] = {};
  u8 quickIndex_[kQuickWords] = {};
  std::vector<Word> words_;
  // Compilers keep spilled SGPRs in single lanes.
  std::vector<OneLane> laneReads_;
  std::vector<OneLane> laneWrites_;
};

}  // namespace gcnkit::emu::checks
